// Finds the size of triangle from which the hardware rasteriser beats compute. That differs a hundredfold between
// adapters and cannot be told from their names, so both draw a stack of grids, and are timed.
import type { MeshData } from '../geometry/mesh-data.js';
import { ATOMICS_64 } from '../gpu/device.js';
import type { Mesh } from '../scene/mesh.js';
import type { Scene } from '../scene/scene.js';
import type { Renderer } from './renderer.js';
import { NO_EFFECTS } from './settings.js';
import type { View } from './view.js';

/** For a device that is not timed. Laptop and desktop GPUs are reported to cross over near here. */
export const DEFAULT_SPLIT_PIXELS = 8;

/** Sizes of triangle to try, and the split to use if that is the smallest at which hardware wins. */
const TRIALS = [
  { pixels: 2, split: 0 },
  { pixels: 8, split: 4 },
  { pixels: 32, split: 16 },
];
const VIEW_PIXELS = 256;
const GRID_CELLS = 8;
const TYPICAL_LAYERS = 2;
/** The first also pays for uploads and allocations.  */
const ROUNDS = 3;

/** In a shorter frame it is the wait for the GPU that is timed. */
const MIN_FRAME_MS = 3;
/** Using both rasterisers has a cost of its own, so the hardware must win clearly. */
const CLEAR_WIN = 0.85;
const MAX_INSTANCES = 2 ** 16;

export async function measureSplit(renderer: Renderer): Promise<number> {
  // On a CPU, one pass of compute beats the driver's own rasteriser and two lose to it. Compiling both to time them
  // would take longer than a thumbnail does.
  if (renderer.adapter.software) return renderer.device.features.has(ATOMICS_64) ? Infinity : 0;
  const scene = renderer.createScene();
  try {
    scene.setLighting({ environment: { sky: [1, 1, 1], ground: [0, 0, 0] } });
    const mesh = scene.createMesh(grid());
    // Nothing here needs a worker.
    scene.store.lodQueue.cancel(mesh);
    const target = { width: VIEW_PIXELS, height: VIEW_PIXELS };
    const camera = { eye: [0, 0, 1], orthoHeight: VIEW_PIXELS };
    const views = (['compute', 'hardware'] as const).map((raster) =>
      renderer.createView({ scene, target, camera, raster, cull: false, lodError: 0, ...NO_EFFECTS }),
    );
    await renderer.compile(scene);
    // Some drivers finish compiling at the first use.
    await renderer.render(views);
    await renderer.finished();
    for (const { pixels, split } of TRIALS) {
      const [compute, hardware] = await race(renderer, scene, mesh, views, pixels);
      if (hardware >= compute * CLEAR_WIN) continue;
      // A thread that is busy loading can make either look slow, and the wrong choice can cost three times the frame.
      const again = await race(renderer, scene, mesh, views, pixels);
      if (again[1] < again[0] * CLEAR_WIN) return split;
    }
    return Infinity;
  } finally {
    scene.dispose();
  }
}

/** Each view's time for the same load. */
async function race(renderer: Renderer, scene: Scene, mesh: Mesh, views: View[], pixels: number): Promise<number[]> {
  const across = VIEW_PIXELS / (pixels * GRID_CELLS);
  let before = Infinity;
  for (let count = across ** 2 * TYPICAL_LAYERS; ; count *= 4) {
    const stack = scene.addInstances({ mesh, count, transforms: stackOf(count, across, pixels) });
    const times = views.map(() => Infinity);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, view] of views.entries()) {
        const started = performance.now();
        await renderer.render(view);
        await renderer.finished();
        times[i] = Math.min(times[i], performance.now() - started);
      }
    }
    stack.remove();
    // A GPU needs more layers, until the time is long and follows the load: on one
    // that others are using, a frame can be slow whatever it holds.
    const slower = Math.max(...times);
    if ((slower >= MIN_FRAME_MS && slower > before * 2) || count * 4 > MAX_INSTANCES) return times;
    before = slower;
  }
}

/** Each grid is nearer than the last, so that no depth test spares either rasteriser its work. */
function stackOf(count: number, across: number, pixels: number): Float32Array {
  const transforms = new Float32Array(count * 16);
  for (let i = 0; i < count; i++) {
    const [x, y] = [i, Math.floor(i / across)].map((place) => ((place % across) / across - 0.5) * VIEW_PIXELS);
    transforms.set([pixels, 0, 0, 0, 0, pixels, 0, 0, 0, 0, 1, 0, x, y, i / count - 1, 1], i * 16);
  }
  return transforms;
}

/** One full cluster of unit squares. */
function grid(): MeshData {
  const side = GRID_CELLS + 1;
  const positions = Array.from({ length: side ** 2 }, (_, i) => [i % side, Math.floor(i / side), 0]).flat();
  const corners = Array.from({ length: GRID_CELLS ** 2 }, (_, i) => i + Math.floor(i / GRID_CELLS));
  return { positions, indices: corners.flatMap((v) => [v, v + 1, v + side + 1, v, v + side + 1, v + side]) };
}
