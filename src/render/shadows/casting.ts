import { countChunk, cull } from '../cull/cull.js';
import { Drawing } from '../drawing.js';
import { MAX_BATCH_VIEWS, NEAREST_BITS_FROM, ViewUniform } from '../layout.js';
import { layOutLists } from '../lists.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import { planForShadows } from '../plan.js';
import projection from '../projection.wgsl';
import { rasterise } from '../raster/raster.js';
import { uploadViews, writeShadowView } from '../view-uniform.js';
import { ShadowMap } from './layout.js';
import type { ShadowMaps } from './shadow-maps.js';
import source from './store.wgsl';

export const storeShadows = definePass({
  label: 'store',
  reads: ['hardwareDepth'],
  writes: ['fragments', 'nextShadows'],
  sources: [projection, source],
});

/** Views share their dispatches while their lists take no more than this. */
const MAX_BATCH_BYTES = 96 * 2 ** 20;
/** An orthographic map's own matrix takes distances to between 0 and 1. */
const UNIT_RANGE = Uint32Array.from({ length: MAX_BATCH_VIEWS * 4 }, (_, i) =>
  i % 2 ? NEAREST_BITS_FROM : 0x3f800000,
);

/** Draws shadow maps, a batch at a time, through the same culling and rasterisers as the picture. */
export class Casting extends Drawing {
  private first = 0;

  constructor(
    painting: Painting,
    private readonly maps: ShadowMaps,
  ) {
    const { store } = painting;
    const fragments = painting.targets.bindings.fragments as GPUBuffer;
    const plan = planForShadows(painting.plan);
    const size = { width: maps.side, height: maps.side };
    const lists = layOutLists(store, plan, size);
    const room = Math.min(MAX_BATCH_VIEWS, fragments.size / (4 * maps.side ** 2), MAX_BATCH_BYTES / lists.bytes);
    const batches = Math.ceil(maps.count / (plan.hardware ? 1 : Math.max(Math.floor(room), 1)));
    super({ store, memory: maps.memory, plan, size, lists, count: Math.ceil(maps.count / batches) });
    this.label = maps.label;
    this.cuts = painting.cuts;
    this.bind([{ fragments, nextShadows: maps.view }]);
  }

  /** Those that are not due cost only idle dispatches. */
  draw(): void {
    const { maps, memory } = this;
    this.gpu.recorder.upload(memory.uniforms, memory.depthRangesAt, UNIT_RANGE);
    for (this.first = 0; this.first < maps.count; this.first += this.count) {
      for (const chunk of this.chunks.keys()) {
        countChunk(this, chunk, 0);
        cull(this, 0);
        rasterise(this, 0, chunk > 0);
      }
      this.dispatch(storeShadows, 0, maps.side / 32, maps.side / 32);
    }
  }

  uploadViews(): void {
    const { gpu, maps, memory, first } = this;
    uploadViews(this, (index) => writeShadowView(first + index));
    for (let index = 0; index < this.count; index++) {
      const [from, to] = [(first + index) * ShadowMap.words * 4, memory.viewsAt + index * ViewUniform.words * 4];
      gpu.recorder.encoder.copyBufferToBuffer(maps.records, from, memory.uniforms, to, ShadowMap.words * 4);
    }
  }
}
