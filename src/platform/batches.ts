import type { MeshSink, MeshSource } from '../formats/model-data.js';

/** Some milliseconds of work: worth a message, and short enough to even out the workers' loads. */
const BATCH_TRIANGLES = 40_000;
/** What any mesh costs to pack, however small. */
const TRIANGLES_PER_MESH = 100;

/** Gathers a file's meshes as they are read, and sends each batch as soon as it is full. */
export class MeshBatches implements MeshSink {
  private meshes: MeshSource[] = [];
  private triangles = 0;

  constructor(private readonly send: (meshes: MeshSource[]) => void) {}

  add(mesh: MeshSource): void {
    const { data, draco } = mesh;
    this.meshes.push(mesh);
    // Draco takes roughly two bytes a triangle, and as long again to decode.
    this.triangles += TRIANGLES_PER_MESH + (draco?.bytes.length ?? (data.indices ?? data.positions ?? []).length / 3);
    if (this.triangles >= BATCH_TRIANGLES) this.flush();
  }

  flush(): void {
    if (this.meshes.length > 0) this.send(this.meshes);
    this.meshes = [];
    this.triangles = 0;
  }
}
