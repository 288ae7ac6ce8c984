import { invalid } from '../../check.js';
import { DrawlessError } from '../../errors.js';
import { MODES } from '../../geometry/modes.js';
import { layOutRawMesh, packRawMesh } from '../../geometry/raw-mesh.js';
import { QUAD_BYTES } from '../../gpu/mirrors.js';
import { mebibytes } from '../../gpu/sizes.js';
import { Mesh } from '../mesh.js';
import { addNode, type NodeOptions, partOf, SceneNode } from '../node.js';
import type { SceneStore } from '../store.js';
import { Generator } from './generator.js';
import { checkShape, type GpuMeshInputs, type GpuMeshOptions } from './options.js';

/** A corner's offset in bits must fit a word. */
const MAX_QUADS = 2 ** 25;

/** A mesh whose vertices the CPU never sees. It has no levels of detail. Made by `scene.createGpuMesh`. */
export class GpuMesh extends Mesh {
  private readonly generator: Generator | undefined;

  /** @internal */
  constructor(store: SceneStore, options: GpuMeshOptions) {
    const shape = checkShape(store.gpu, options ?? {});
    const { mode, vertexCount, instanceCount, primitives, closed, bounds } = shape;
    const layout = layOutRawMesh(MODES[mode].topology, primitives * instanceCount, vertexCount * instanceCount);
    // Geometry past the first binding is in a texture, which these passes cannot write.
    const refusal = (room: number) => {
      const [needed, most] = [layout.quads, Math.max(room, 0)].map((quads) => mebibytes(quads * QUAD_BYTES));
      return new DrawlessError('limit', `The GPU mesh takes ${needed}, and this scene has room for one of ${most}`);
    };
    const room = Math.min(store.heaps.spillStart, MAX_QUADS);
    if (layout.quads > room) throw refusal(room);
    super(store, { packed: packRawMesh(layout, closed, bounds) });
    try {
      const left = store.heaps.spillStart - this.placement.address;
      if (layout.quads > left) throw refusal(left);
      this.generator = new Generator(this, shape, layout, options);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Changes the buffers and params that are given. */
  setInputs(inputs: GpuMeshInputs): void {
    this.check().generator?.setInputs(inputs);
  }

  override update(): void {
    throw invalid('A GPU mesh follows its buffers or its code: see setInputs');
  }

  /** @internal */
  override follow(): void {
    super.follow();
    this.generator?.invalidate();
  }

  /** @internal */
  protected override free(): void {
    this.generator?.dispose();
    super.free();
  }
}

export interface ProceduralOptions extends GpuMeshOptions, Omit<NodeOptions, 'mesh'> {
  compute: string;
}

/** Points, lines or triangles that a function of the user's makes. Made by `scene.addProcedural`. */
export class ProceduralNode extends SceneNode {
  private constructor(
    store: SceneStore,
    index: number,
    private readonly mesh: GpuMesh,
  ) {
    super(store, index);
    this.onRemove(() => mesh.dispose());
  }

  /** @internal */
  static add(store: SceneStore, options: ProceduralOptions): ProceduralNode {
    return addNode(store, options, (index) => {
      const node = new ProceduralNode(store, index, new GpuMesh(store, options));
      store.nodes.setParts(index, [partOf(store, { mesh: node.mesh, material: options.material })]);
      return node;
    });
  }

  /** Changes the buffers and params that are given. */
  setInputs(inputs: GpuMeshInputs): void {
    this.mesh.setInputs(inputs);
  }
}
