import { join } from 'node:path';
import { hospitalCameras, sponzaCameras } from './files.js';
import { foxes } from './foxes.js';
import { field, fourViews, parts } from './generated.js';
import { spheres } from './spheres.js';

/** All engines get this camera and light, a black background, and no tone mapping, shadows or anti-aliasing. */
export const LOOK = { fov: 60, near: 0.1, toSun: [0.4, 0.8, 0.45], sun: 0.9, ambient: 0.15 };

const asset = (path) => join(process.env.DRAWLESS_ASSETS ?? '../shared/assets', path);
const FOX = asset('gltf/Fox/glTF-Binary/Fox.glb');

function fromFile(path, cameras, far, textured) {
  const file = asset(path);
  return { file, create: () => ({ file, cameras, far, textured }) };
}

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
    tooLargeForFullDetail: true,
  },
  sponza4: { create: (seed) => fourViews({ seed }), peers: ['three bundle'] },
  sponza: { ...fromFile('scenes/sponza/sponza.glb', sponzaCameras, 100, true), peers: ['three bundle', 'three plain'] },
  hospital: {
    ...fromFile('scenes/bim-hospital/hospital.glb', hospitalCameras, 400),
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
};

/** One view fills the picture, and four take its quarters. */
export function viewportsFor(scene, { width, height }) {
  if (scene.cameras(0).length === 1) return [{ x: 0, y: 0, width, height }];
  const half = { width: width >> 1, height: height >> 1 };
  return [0, 1, 2, 3].map((i) => ({ x: (i & 1) * half.width, y: (i >> 1) * half.height, ...half }));
}
