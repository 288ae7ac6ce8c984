import { checkNumber, invalid, merge } from '../check.js';
import { bindBuffers, type ShaderInputs } from './code/inputs.js';
import { Values } from './code/values.js';
import { MaterialShader, SHADING_BUFFERS } from './material-shader.js';
import type { SceneStore } from './store.js';

export interface MaterialCodeOptions extends ShaderInputs {
  /** WGSL that defines `fn shade()`, which changes the members of `surface`. Null takes it away. */
  surface?: string | null;
  /** WGSL that defines `fn displace()`, which changes the members of `vertex`. Null takes it away. */
  displace?: string | null;
  /** The farthest that `displace` moves a vertex, in the mesh's units. A longer move is cut short. */
  displacementBound?: number;
}

type Settled = Required<Omit<MaterialCodeOptions, 'params'>>;
const NONE: Settled = { surface: null, displace: null, displacementBound: 0, buffers: {} };

/** A material's own WGSL, and its inputs. */
export class MaterialCode {
  shader: MaterialShader | undefined;
  params: Values | undefined;
  private options = NONE;

  constructor(private readonly store: SceneStore) {}

  /** 0 without a displacement. */
  get bound(): number {
    return this.options.displace === null ? 0 : this.options.displacementBound;
  }

  /** Changes what is given, or throws and changes nothing. New code can bring new params. */
  update(changes: MaterialCodeOptions): void {
    const { store, options: old } = this;
    const { surface, displace, displacementBound, params, buffers } = changes;
    const options = merge(old, { surface, displace, displacementBound });
    checkNumber('displacementBound', options.displacementBound, 0);
    if (options.displace !== null && options.displacementBound === 0)
      throw invalid('displace needs a displacementBound above 0: the farthest that it moves a vertex');
    options.buffers = merge(old.buffers, buffers ?? {});

    if (options.surface === null && options.displace === null) {
      if (params || buffers) throw invalid('params and buffers are for a material with surface or displace');
      this.dispose();
      return;
    }
    const hasNewBuffers = Object.entries(options.buffers).some(([name, buffer]) => buffer !== old.buffers[name]);
    const isNew =
      options.surface !== old.surface || options.displace !== old.displace || (hasNewBuffers && this.shader?.isShared);
    const values = isNew
      ? new Values(store, 'params', options.displace !== null, params, this.params)
      : (this.params as Values);
    try {
      const shader = isNew ? MaterialShader.of(store, options, values) : (this.shader as MaterialShader);
      if (shader.displace?.buffers.size) throw invalid('displace cannot declare buffers: give it params or textures');
      const kept = Object.entries(old.buffers).filter(([name]) => shader.surface?.buffers.has(name));
      const bound = bindBuffers(
        store.gpu,
        shader.surface,
        SHADING_BUFFERS,
        merge(Object.fromEntries(kept), buffers ?? {}),
      );
      values.set(params);
      shader.buffers = bound;
      if (isNew) {
        shader.addUsers(1);
        this.dispose();
      } else if (hasNewBuffers) {
        shader.makePrivate();
      }
      [this.shader, this.params, this.options] = [shader, values, options];
    } catch (error) {
      if (isNew) values.dispose();
      throw error;
    }
  }

  dispose(): void {
    this.shader?.addUsers(-1);
    this.params?.dispose();
    [this.shader, this.params, this.options] = [undefined, undefined, NONE];
  }
}
