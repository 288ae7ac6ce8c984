import { join } from 'node:path';
import { bistroCameras, streetLights } from './bistro.js';
import { hospitalCameras, sponzaCameras } from './files.js';
import { foxes } from './foxes.js';
import { field, fourViews, parts } from './generated.js';
import { spheres } from './spheres.js';

/** All engines get this camera and sun, and a black background. Only the lit scenes have effects or tone mapping. */
export const LOOK = { fov: 60, near: 0.1, toSun: [0.4, 0.8, 0.45], sun: 0.9, ambient: 0.15 };

const asset = (path) => join(process.env.DRAWLESS_ASSETS ?? '../shared/assets', path);
const FOX = asset('gltf/Fox/glTF-Binary/Fox.glb');

function fromFile(path, cameras, far, textured) {
  const file = asset(path);
  return { file, create: () => ({ file, cameras, far, textured }) };
}

const SPONZA = 'scenes/sponza/sponza.glb';
const HOSPITAL = 'scenes/bim-hospital/hospital.glb';
const ENVIRONMENT = asset('scenes/hdr/aristea_wreck_puresky_1k.hdr');

/**
 * A scene with Drawless's default look: an environment in place of the ambient light, shadows, ambient occlusion,
 * temporal anti-aliasing and Neutral tone mapping. Each engine does those in its own way, so no picture error is taken.
 */
function lit({ file, create }, { modes, exposure = 1, opacity, createLights }) {
  return {
    file,
    create: (seed, count) => ({
      ...create(),
      lit: { environment: ENVIRONMENT, exposure },
      opacity,
      lights: createLights?.(seed, count),
    }),
    peers: modes.map((mode) => `three-lit ${mode}`),
    lacksReference: true,
  };
}

const naveCameras = (frame) => sponzaCameras(frame).slice(0, 1);
/** The far plane is close behind the building, since three.js spreads its cascades up to it. */
const LIT_HOSPITAL = fromFile(HOSPITAL, hospitalCameras, 200);

/** Keeps Drawless's picture error below that of three.js's meshlet modes, which have levels of detail too. */
const LIKE_MESHLETS = 0.45;

/** Each scene, and the peers' modes that are worth running on it: the fastest, and those that come close. */
export const SCENES = {
  parts: {
    create: (seed, count = 20_000) => parts({ count, seed }),
    lodError: LIKE_MESHLETS,
    peers: ['three batched', 'three meshlet', 'babylon thin-snapshot', 'playcanvas multidraw'],
  },
  'parts-200k': {
    create: (seed, count = 200_000) => parts({ count, seed }),
    lodError: LIKE_MESHLETS,
    peers: ['three batched', 'three meshlet'],
  },
  'moving-100k': {
    create: (seed, count = 100_000) => parts({ count, moving: true, seed }),
    lodError: LIKE_MESHLETS,
    ours: ['drawless copying'],
    peers: ['three batched', 'three meshlet-instanced', 'playcanvas multidraw'],
  },
  field: { create: (seed, count = 2500) => field({ count, seed }), peers: ['three lod', 'three visbuffer-dag'] },
  'field-1m': {
    create: (seed, count = 1_000_000) => field({ count, seed }),
    peers: ['three visbuffer-dag'],
    // It is too large to draw at full detail.
    lacksReference: true,
  },
  sponza4: { create: (seed) => fourViews({ seed }), peers: ['three bundle'] },
  sponza: { ...fromFile(SPONZA, sponzaCameras, 100, true), peers: ['three bundle', 'three plain'] },
  hospital: {
    ...fromFile(HOSPITAL, hospitalCameras, 400),
    peers: ['three batched', 'three merged'],
  },
  // A million need bindings of 360 MB in the visibility buffer, so it fails on software adapters.
  spheres: {
    create: (_, count = 1_000_000) => spheres({ count }),
    peers: ['three gpu-instanced', 'three gpu-lod', 'three gpu-visbuffer'],
  },
  foxes: {
    file: FOX,
    create: (seed, count = 10_000) => foxes({ file: FOX, count, seed }),
    // Still a lower picture error than three.js's levels of detail have.
    lodError: 2.25,
    // three.js's meshlet pipelines neither cull nor simplify a mesh whose material poses each vertex.
    peers: ['three gpu-instanced', 'three gpu-lod'],
  },
  'sponza-lit': lit(fromFile(SPONZA, naveCameras, 40, true), {
    modes: ['plain-cached', 'merged-cached', 'merged-cached-prepass', 'merged-cascades'],
  }),
  'hospital-lit': lit(LIT_HOSPITAL, { modes: ['merged-cached', 'batched-cached', 'merged-cascades'], exposure: 0.4 }),
  'bistro-lights': lit(fromFile('scenes/bistro/bistro-exterior.glb', bistroCameras, 120, true), {
    modes: ['plain-cached', 'merged-cached-prepass', 'meshlet-cached', 'merged-cascades-prepass'],
    // This dims the sun and the environment, and the lights are bright enough to make up for it.
    exposure: 0.15,
    createLights: streetLights,
  }),
  'hospital-glass': lit(LIT_HOSPITAL, {
    modes: ['merged-cached-oit', 'sorted-cached-blend', 'merged-cascades-oit'],
    exposure: 0.4,
    opacity: 0.3,
  }),
};

/** One view fills the picture, and four take its quarters. */
export function viewportsFor(scene, { width, height }) {
  if (scene.cameras(0).length === 1) return [{ x: 0, y: 0, width, height }];
  const half = { width: width >> 1, height: height >> 1 };
  return [0, 1, 2, 3].map((i) => ({ x: (i & 1) * half.width, y: (i >> 1) * half.height, ...half }));
}
