import { emptyBounds, includeBox } from '../geometry/bounds.js';
import { FileLoader } from '../platform/file-loader.js';
import { platform } from '../platform/node/platform.js';
import type { DecodedModel } from '../scene/model.js';
import { drawnParts, restBoxes } from '../scene/model-parts.js';
import { report } from './output.js';

/** Decodes the whole file, so that what `info` accepts, `render` can read. */
export async function info(file: string, { json, allowExternal }: { json?: boolean; allowExternal?: boolean }) {
  const loader = new FileLoader(platform);
  try {
    report({ file, ...(await loader.loadModel(file, { allowExternal }, summarise)) }, json);
  } finally {
    loader.dispose();
  }
}

function summarise(model: DecodedModel) {
  const { nodes, meshes, materials, textures, images, animations, extensions, warnings } = model;
  const boxes = restBoxes(model, meshes);
  const bounds = emptyBounds();
  let instances = 0;
  let sourceTriangles = 0;
  for (const { mesh, modelFromPart } of drawnParts(model)) {
    includeBox(bounds, boxes[mesh], modelFromPart);
    instances++;
    sourceTriangles += meshes[mesh].packed.summary.full.triangles;
  }
  return {
    nodes: nodes.parents.length,
    instances,
    sourceTriangles,
    meshes: meshes.length,
    uniqueTriangles: meshes.reduce((sum, mesh) => sum + mesh.packed.summary.full.triangles, 0),
    materials: materials.length,
    textures: textures.length,
    imagePixels: images.reduce((sum, image) => sum + image.width * image.height, 0),
    animations: animations.map(({ name }, index) => name ?? String(index)),
    boundsMin: bounds.min[0] < Infinity ? bounds.min : null,
    boundsMax: bounds.min[0] < Infinity ? bounds.max : null,
    extensions,
    warnings,
  };
}
