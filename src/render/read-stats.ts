import { DrawlessError } from '../errors.js';
import type { Gpu } from '../gpu/gpu.js';
import { COUNTER_WORDS, Counter } from './layout.js';
import type { ViewMemory } from './view-memory.js';

/** What was left after culling. */
export interface ViewStats {
  objects: number;
  clusters: number;
  triangles: number;
  /** Whether the lists had no room for the detail that `lodError` asks, so that less was drawn. */
  coarsened: boolean;
}

/** Records, in the open frame, the read-back of a view's counters. `leader` has those of its batch, if it had pixels. */
export async function readStats(gpu: Gpu, memory: ViewMemory, leader: ViewMemory | undefined): Promise<ViewStats> {
  if (!leader) return { objects: 0, clusters: 0, triangles: 0, coarsened: false };
  const index = leader.members.indexOf(memory);
  if (index < 0)
    throw new DrawlessError('frame-order', "A view that shared this one's frame has moved on: call render again");
  const size = Counter.OF_CHUNK * 4;
  return gpu.readbacks.read(
    size,
    (into) => gpu.recorder.encoder.copyBufferToBuffer(leader.counters, index * COUNTER_WORDS * 4, into, 0, size),
    (bytes) => {
      const counts = new Uint32Array(bytes);
      return {
        objects: counts[Counter.DRAWN_OBJECTS],
        clusters: counts[Counter.CLUSTERS],
        triangles: counts[Counter.TRIANGLES],
        coarsened: counts[Counter.COARSENING] > 0,
      };
    },
  );
}
