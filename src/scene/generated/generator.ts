import { merge } from '../../check.js';
import type { RawLayout } from '../../geometry/raw-mesh.js';
import { type Lasting, lastingBuffer } from '../../gpu/lasting.js';
import { BufferUsage } from '../../gpu/usage.js';
import { Kernel } from '../code/kernel.js';
import { UserProgram } from '../code/user-program.js';
import type { Mesh } from '../mesh.js';
import { type SceneBindings, Updater } from '../updater.js';
import { checkInputs, type GpuMeshInputs, type GpuMeshOptions, type Shape } from './options.js';
import { codeShell, copyVertices, finishMesh, GENERATE_GROUP_SIZE, Job, makeClusters } from './programs.js';

/** Writes a mesh's raw clusters in every frame. From there on it is culled and drawn like any other. */
export class Generator extends Updater {
  readonly programs;
  private readonly kernel: Kernel<keyof typeof Job.at>;
  private readonly user: UserProgram | undefined;
  private readonly meshReaches: Lasting<GPUBuffer>;
  private checked: ReturnType<typeof checkInputs>;

  constructor(
    private readonly mesh: Mesh,
    private readonly shape: Shape,
    private readonly layout: RawLayout,
    private given: GpuMeshOptions,
  ) {
    const { store } = mesh;
    const { gpu } = store;
    super(store);
    try {
      this.checked = checkInputs(gpu, shape, given);
      if (given.compute !== undefined) this.user = this.own(new UserProgram(store, codeShell, given.compute, given));
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.programs = [makeClusters, finishMesh, ...(this.user ? [] : [copyVertices])];
    this.kernel = this.own(new Kernel(gpu, Job));
    this.meshReaches = this.own(lastingBuffer(gpu, { label: 'mesh reaches', size: 6 * 4, usage: BufferUsage.STORAGE }));
    this.isContinuous = true;
    store.needs.raw++;
    this.own({ dispose: () => store.needs.raw-- });
  }

  setInputs(changes: GpuMeshInputs): void {
    const given = merge(this.given, changes);
    const checked = checkInputs(this.store.gpu, this.shape, given);
    this.user?.setInputs(changes);
    [this.given, this.checked] = [given, checked];
  }

  protected record({ tables, geometry, textures }: SceneBindings): void {
    const { mesh, shape, layout, user, kernel, checked } = this;
    if (user?.isReady === false) return;
    const { address } = mesh.placement;
    const places = {
      mesh: mesh.address,
      geometry: address,
      triangles: address + layout.trianglesAt,
      vertices: address + layout.verticesAt,
    };
    const { vertexCount, instanceCount, capacity, primitives, mode: topology } = shape;
    const sizes = {
      vertexCount,
      instanceCount,
      capacity,
      count: capacity,
      primitives,
      topology,
      clusters: layout.clusters,
    };
    kernel.start({ ...places, ...sizes, ...checked.fields, params: user?.params.address, time: this.store.time }, [
      'count',
      checked.countFrom,
    ]);
    // Without indices, any buffer that the pass does not write stands in for them.
    const resources = {
      tables,
      geometry,
      meshReaches: this.meshReaches.value,
      indices: tables,
      ...textures,
      ...checked.buffers,
      ...user?.buffers,
    };
    kernel.dispatch(
      user?.program ?? copyVertices,
      resources,
      Math.ceil((vertexCount * instanceCount) / GENERATE_GROUP_SIZE),
    );
    kernel.dispatch(makeClusters, resources, layout.clusters);
    kernel.dispatch(finishMesh, resources, 1);
  }
}
