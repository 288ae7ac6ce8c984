import srgb from '../../gpu/srgb.wgsl';
import anchors from '../anchors.wgsl';
import footprint from '../cull/footprint.wgsl';
import place from '../cull/place.wgsl';
import { Feature, Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import pixels from '../pixels.wgsl';
import projection from '../projection.wgsl';
import { shownReads, shownSources } from '../raster/shown.js';
import sectionBox from '../sections/box.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import { bloom } from './blur.js';
import develop from './develop.wgsl';
import means from './means.wgsl';
import motion from './motion.wgsl';
import picture from './picture.wgsl';
import reproject from './reproject.wgsl';
import resolveSource from './resolve.wgsl';
import temporal from './temporal.wgsl';
import toneMap from './tone-map.wgsl';

export const findMotion = definePass({
  label: 'motion',
  reads: [...triangleReads, 'lists', 'visibility', 'lastMean', ...shownReads],
  writes: ['nextMean', 'nextMotion'],
  features: VERTEX_FEATURES | Feature.SECTIONS,
  hooks: NO_DISPLACEMENT,
  sources: [...triangleSources, ...shownSources, footprint, sectionBox, anchors, place, reproject, motion],
});

export const resolve = definePass({
  label: 'resolve',
  reads: ['visibility', 'shaded', 'source', 'atlasSampler', 'motion', 'lastMean'],
  writes: ['nextMean', 'picture'],
  features: Feature.TEMPORAL,
  sources: [projection, pixels, srgb, toneMap, develop, means, picture, reproject, temporal, resolveSource],
});

/** Call while the lists are those of the opaque scene. The mean that is not in use holds what the two dispatches share. */
export function traceMotion(painting: Painting): void {
  const { plan, size, past, targets, history } = painting;
  if (!past) return;
  const pass = plan.code.displacements.into(findMotion);
  const { parity } = history;
  const [last, next] = [targets.means[parity], targets.means[1 - parity]];
  painting.overPixels(pass, parity, size, { lastMean: last, nextMean: next });
  painting.overPixels(pass, parity | Stage.AGAIN, size, {
    ...past,
    lastMean: next,
    nextMean: last,
    nextMotion: targets.motion,
  });
}

/** Blends the shaded sample into the view's mean or, if it `isNew` no more, only shows that again. */
export function resolveSample(painting: Painting, isNew: boolean): void {
  const { size, targets, history } = painting;
  const { parity } = history;
  const { means, shaded, motion } = targets;
  const own = {
    shaded,
    motion,
    source: isNew ? bloom(painting) : undefined,
    lastMean: means[parity],
    nextMean: means[1 - parity],
  };
  painting.overPixels(resolve, parity | (isNew ? 0 : Stage.AGAIN), size, own);
  if (isNew) history.parity = 1 - parity;
}
