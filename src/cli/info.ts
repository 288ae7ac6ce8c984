import { mat4d } from 'wgpu-matrix';
import { worldMatrices } from '../formats/model-data.js';
import { emptyBounds, includeBox } from '../geometry/bounds.js';
import { FileLoader } from '../platform/file-loader.js';
import { platform } from '../platform/node/platform.js';
import type { DecodedModel } from '../scene/model.js';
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

function summarise({ nodes, shapes, meshes, materials, textures, images, extensions, warnings }: DecodedModel) {
  const bounds = emptyBounds();
  let instances = 0;
  let sourceTriangles = 0;
  worldMatrices(nodes).forEach((world, node) => {
    const copies: Float64Array = nodes.copies.get(node) ?? mat4d.identity<Float64Array>();

    for (const { mesh } of shapes[nodes.shapeIndices[node]] ?? []) {
      for (let at = 0; at < copies.length; at += 16) {
        includeBox(bounds, meshes[mesh].packed.summary, mat4d.multiply(world, copies.subarray(at, at + 16)));
        instances++;
        sourceTriangles += meshes[mesh].packed.summary.full.triangles;
      }
    }
  });
  return {
    nodes: nodes.parents.length,
    instances,
    sourceTriangles,
    meshes: meshes.length,
    uniqueTriangles: meshes.reduce((sum, mesh) => sum + mesh.packed.summary.full.triangles, 0),
    materials: materials.length,
    textures: textures.length,
    imagePixels: images.reduce((sum, image) => sum + image.width * image.height, 0),
    boundsMin: bounds.min[0] < Infinity ? bounds.min : null,
    boundsMax: bounds.min[0] < Infinity ? bounds.max : null,
    extensions,
    warnings,
  };
}
