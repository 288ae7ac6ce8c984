import { type Binding, type ComputeProgram, reads, readsTexture, sampler } from '../../gpu/program.js';
import { type Contract, UserCode } from '../../gpu/user-code.js';
import type { SceneStore } from '../store.js';
import { textureLayout } from '../textures/layout.js';
import pages from '../textures/pages.wgsl';
import sample from '../textures/sample.wgsl';
import { bindBuffers, type ShaderInputs } from './inputs.js';
import { GROUP_INDEX } from './kernel.js';
import library from './library.wgsl';
import { Values } from './values.js';

interface Shell extends Contract {
  /** Its name in timings. */
  pass: string;
  /** Besides the tables and the atlas, which every user's code can read. */
  bindings: Record<string, Binding>;
  /** The entry point, which sets `$time` and `$params` before it calls the user's function. */
  wgsl: string;
}

const SHARED_BINDINGS = {
  tables: reads('array<vec4u>'),
  atlas: readsTexture('float', '2d-array'),
  srgbAtlas: readsTexture('float', '2d-array'),
  atlasSampler: sampler,
};

/** A compute shader around a function of the user's, and that function's inputs. */
export class UserProgram {
  readonly program: ComputeProgram;
  readonly params: Values;
  buffers: Record<string, GPUBuffer>;
  private readonly code: UserCode;
  private readonly taken: number;

  constructor(
    private readonly store: SceneStore,
    shell: Shell,
    source: string,
    inputs: ShaderInputs,
  ) {
    const code = new UserCode({ ...shell, given: { ...shell.given, time: 'f32', params: 'Params' } }, source);
    const bindings = { ...SHARED_BINDINGS, ...shell.bindings };
    this.code = code;
    this.taken = Object.values(bindings).filter(({ layout }) => layout.buffer?.type?.includes('storage')).length;
    this.buffers = bindBuffers(store.gpu, code, this.taken, inputs.buffers);
    this.params = new Values(store, 'params', inputs.params);
    const ours = [
      textureLayout,
      pages,
      sample,
      library,
      GROUP_INDEX,
      this.params.loader('Params'),
      code.glue(shell.wgsl),
    ];
    this.program = {
      label: shell.pass,
      bindings: { ...bindings, ...code.bindings },
      userCode: [code],
      code: () => ours.join('\n') + code.wgsl,
    };
    store.compiler.has(this.program, 0);
  }

  get isReady(): boolean {
    return this.store.compiler.has(this.program, 0);
  }

  setInputs({ params, buffers }: ShaderInputs): void {
    const bound = bindBuffers(this.store.gpu, this.code, this.taken, buffers, this.buffers);
    this.params.set(params);
    this.buffers = bound;
  }

  dispose(): void {
    this.params.dispose();
  }
}
