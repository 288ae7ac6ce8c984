import { type Bounds, emptyBounds, includePoint } from '../geometry/bounds.js';
import type { Gpu } from '../gpu/gpu.js';
import { type Chunk, cellCountOf } from '../scene/heaps.js';
import { InstanceCell, WORLD_CELL_SIZE } from '../scene/layout.js';

/** Records, in the open frame, the read-back of the boxes that culling measured, and gives the box around them. */
export async function readBounds(gpu: Gpu, chunks: Chunk[]): Promise<Bounds> {
  const bounds = emptyBounds();
  const { worldCell, center, extent } = InstanceCell.at;
  const include = (bytes: ArrayBuffer) => {
    const [integers, floats] = [new Int32Array(bytes), new Float32Array(bytes)];
    for (let at = 0; at < floats.length; at += InstanceCell.words) {
      for (const side of floats[at + extent] < 0 ? [] : [-1, 1]) {
        const corner = (axis: number) =>
          integers[at + worldCell + axis] * WORLD_CELL_SIZE +
          floats[at + center + axis] +
          side * floats[at + extent + axis];
        includePoint(bounds, [0, 1, 2].map(corner), 0);
      }
    }
  };
  const reads = chunks.map((chunk) => {
    const size = cellCountOf(chunk) * InstanceCell.words * 4;
    return gpu.readbacks.read(
      size,
      (into) => gpu.recorder.encoder.copyBufferToBuffer(chunk.cells, 0, into, 0, size),
      include,
    );
  });
  await Promise.all(reads);
  return bounds;
}
