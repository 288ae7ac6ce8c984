import { locateInFile } from '../errors.js';
import { type Bundle, bundle } from '../formats/bundle.js';
import type { MeshSink, MeshSource } from '../formats/model-data.js';
import type { Vec3 } from '../geometry/bounds.js';
import { splitMesh, TILE_TRIANGLES, type Tile } from '../geometry/paged/split.js';
import type { Whole } from '../geometry/paged/stages.js';
import { prepareSource } from './mesh-tasks.js';

/** Some milliseconds of work: worth a message, and short enough to even out the workers' loads. */
const BATCH_TRIANGLES = 40_000;
/** What any mesh costs to pack, however small. */
const TRIANGLES_PER_MESH = 100;
/** A larger mesh is built in tiles, by all workers. */
const MAX_WHOLE_TRIANGLES = 2 ** 20;
/** About half of the default budget. The meshes of a file that come after this many are paged. */
const MAX_RESIDENT_TRIANGLES = 2 ** 24;

/** A reader's work for the other workers. `items` is how much of the whole it counts for. */
export type MeshNews =
  | { meshes: Bundle<MeshSource[]>; indices: number[]; isPaged: boolean }
  | { tile: Bundle<Tile>; whole: Whole; label: string; items: number }
  | { tiled: Whole; label: string; origin: Vec3 | undefined; items: number };

interface Batch {
  meshes: MeshSource[];
  indices: number[];
  triangles: number;
}

const emptyBatch = (): Batch => ({ meshes: [], indices: [], triangles: 0 });

/** Draco takes roughly two bytes a triangle, and as long again to decode. */
function trianglesOf({ data, draco, mode }: MeshSource): number {
  return draco?.bytes.length ?? (data.indices?.length ?? (data.positions?.length ?? 0) / 3) * (mode === 0 ? 2 : 1 / 3);
}

/** Gathers a file's meshes as they are read. It sends each batch as soon as it is full, but for those that are to be paged. */
export class MeshBatches implements MeshSink {
  /** A mesh is one, and a large one as many as it has tiles. */
  items = 0;
  private batch = emptyBatch();
  private readonly paged = [emptyBatch()];
  private readonly large = new Map<number, MeshSource>();
  private count = 0;
  private triangles = 0;

  constructor(
    private readonly send: (news: MeshNews) => void,
    private readonly pagesAll: boolean,
  ) {}

  add(mesh: MeshSource): void {
    const triangles = trianglesOf(mesh);
    const index = this.count++;
    if (triangles > MAX_WHOLE_TRIANGLES && !mesh.jointCount && !mesh.targets?.length) {
      this.large.set(index, mesh);
      this.items += Math.ceil(triangles / TILE_TRIANGLES);
      return;
    }
    this.items++;
    this.triangles += triangles;
    const isPaged = this.pagesAll || this.triangles > MAX_RESIDENT_TRIANGLES;
    const batch = isPaged ? this.paged[this.paged.length - 1] : this.batch;
    batch.meshes.push(mesh);
    batch.indices.push(index);
    batch.triangles += TRIANGLES_PER_MESH + triangles;
    // A page is filled from one batch.
    if (isPaged && batch.triangles >= TILE_TRIANGLES) this.paged.push(emptyBatch());
    if (!isPaged && batch.triangles >= BATCH_TRIANGLES) this.flush();
  }

  flush(): void {
    this.sendBatch(this.batch, false);
    this.batch = emptyBatch();
  }

  /** Sends what is to be paged, as fast as `wait` allows, so that a large file is not in memory twice. */
  async sendPaged(wait: () => Promise<unknown>): Promise<void> {
    for (const [index, source] of this.large) {
      const { label } = source;
      const { mesh, origin } = await prepareSource(source).catch((error) => Promise.reject(locateInFile(label, error)));
      const items = Math.ceil(trianglesOf(source) / TILE_TRIANGLES);
      let whole: Whole | undefined;
      for (const { bounds, ...tile } of splitMesh(mesh)) {
        whole = { index, topology: mesh.topology, bounds };
        const share = (tile.data.indices?.length ?? 0) / mesh.indices.length;
        await wait();
        this.send({ tile: bundle(tile), whole, label, items: (items - 1) * share });
      }
      this.send({ tiled: whole as Whole, label, origin, items: 1 });
      this.large.delete(index);
    }
    for (let batch = this.paged.shift(); batch?.meshes.length; batch = this.paged.shift()) {
      await wait();
      this.sendBatch(batch, true);
    }
  }

  private sendBatch({ meshes, indices }: Batch, isPaged: boolean): void {
    if (meshes.length > 0) this.send({ meshes: bundle(meshes), indices, isPaged });
  }
}
