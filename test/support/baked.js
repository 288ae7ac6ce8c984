import { addAccessor, dataUri, encodeImage, quadGltf } from './gltf.js';
import { grid } from './scenes.js';

/** A binary PLY. Without indices it is a point cloud. */
export function plyOf({ positions, indices = [] }) {
  const header = [
    'ply\nformat binary_little_endian 1.0',
    `element vertex ${positions.length / 3}\nproperty float x\nproperty float y\nproperty float z`,
    `element face ${indices.length / 3}\nproperty list uchar uint vertex_indices\nend_header\n`,
  ].join('\n');
  const faces = Buffer.alloc((indices.length / 3) * 13, 3);
  for (let i = 0; i < indices.length; i++) faces.writeUInt32LE(indices[i], Math.floor(i / 3) * 13 + 1 + (i % 3) * 4);
  return Buffer.concat([Buffer.from(header), Buffer.from(Float32Array.from(positions).buffer), faces]);
}

/** A closed, knobbly ring around Y, 2.8 across, of `4 * rows * rows` triangles. */
export function knobblyRing(rows) {
  const columns = rows * 2;
  const positions = new Float32Array(rows * columns * 3);
  const indices = new Uint32Array(rows * columns * 6);
  for (let i = 0; i < rows * columns; i++) {
    const [row, column] = [Math.floor(i / columns), i % columns];
    const [u, v] = [(column / columns) * 2 * Math.PI, (row / rows) * 2 * Math.PI];
    const thickness = 0.37 + 0.02 * Math.sin(u * 23) * Math.sin(v * 9) + 0.002 * Math.sin(u * 171 + v * 60);
    const reach = 1 + thickness * Math.cos(v);
    positions.set([reach * Math.cos(u), thickness * Math.sin(v), reach * Math.sin(u)], i * 3);
    const at = (down, across) => ((row + down) % rows) * columns + ((column + across) % columns);
    indices.set([i, at(1, 0), at(1, 1), i, at(1, 1), at(0, 1)], i * 6);
  }
  return { positions, indices };
}

/** A little of all that a baked file holds. */
export async function sampler(cells = 20) {
  const json = quadGltf(dataUri(await encodeImage('png')));
  const floats = (values, type) => addAccessor(json, Float32Array.from(values), type);
  const { positions, indices } = grid(cells, (x, y) => [x, y, 0.2 * Math.sin(x * 5) * Math.cos(y * 4)]);
  const each = (valueAt) =>
    Array.from({ length: positions.length / 3 }, (_, i) => valueAt(positions.slice(i * 3, i * 3 + 3))).flat();
  const sheet = {
    POSITION: floats(positions, 'VEC3'),
    COLOR_0: floats(
      each(([x, y]) => [(x + 1) / 2, (y + 1) / 2, 0.5]),
      'VEC3',
    ),
  };
  const skinned = {
    ...sheet,
    JOINTS_0: addAccessor(json, Uint8Array.from(each(() => [0, 1, 0, 0])), 'VEC4'),
    WEIGHTS_0: floats(
      each(([x]) => [(1 - x) / 2, (1 + x) / 2, 0, 0]),
      'VEC4',
    ),
  };
  const triangles = addAccessor(json, Uint16Array.from(indices), 'SCALAR');
  const variants = { KHR_materials_variants: { mappings: [{ material: 2, variants: [0] }] } };
  const targets = [
    {
      POSITION: floats(
        each(([x]) => [0, 0.3 * x, 0]),
        'VEC3',
      ),
    },
  ];
  json.materials.push(
    { doubleSided: true, pbrMetallicRoughness: { metallicFactor: 0 }, extensions: { KHR_materials_volume: {} } },
    { doubleSided: true, emissiveFactor: [1, 0, 0] },
  );
  json.meshes.push(
    { primitives: [{ attributes: sheet, indices: triangles, material: 1, extensions: variants }] },
    { primitives: [{ attributes: skinned, indices: triangles, material: 1, targets }] },
    { primitives: [0, 3].map((mode) => ({ attributes: sheet, mode })) },
  );
  const copies = { attributes: { TRANSLATION: floats([0, 0, 0, 2.2, 0, 0], 'VEC3') } };
  json.nodes = [
    { mesh: 0, name: 'quad', extras: { $array: [1, 2, 3], note: 'Größe' }, children: [1] },
    { mesh: 1, name: 'sheet', translation: [2.2, 0, 0], extensions: { EXT_mesh_gpu_instancing: copies } },
    { mesh: 2, skin: 0 },
    { name: 'left', translation: [0, -2.4, 0] },
    { name: 'right', translation: [0, -2.4, 0] },
    { mesh: 3, translation: [2.2, -2.4, 0] },
    { name: 'lamp', translation: [2, 0, 1], extensions: { KHR_lights_punctual: { light: 0 } } },
    { name: 'front', translation: [2.2, -1.2, 8], camera: 0 },
  ];
  json.scenes = [{ nodes: [0, 2, 3, 4, 5, 6, 7] }];
  json.skins = [{ joints: [3, 4] }];
  json.cameras = [{ type: 'perspective', perspective: { yfov: 0.7, znear: 0.1 } }];
  const input = floats([0, 1], 'SCALAR');
  const outputs = [floats([0, -2.4, 0, 0, -2, 0.5], 'VEC3'), floats([0, 1], 'SCALAR')];
  const paths = [
    { node: 4, path: 'translation' },
    { node: 2, path: 'weights' },
  ];
  json.animations = [
    {
      name: 'wave',
      samplers: outputs.map((output) => ({ input, output })),
      channels: paths.map((target, sampler) => ({ sampler, target })),
    },
  ];
  json.extensions = {
    KHR_materials_variants: { variants: [{ name: 'hot' }] },
    KHR_lights_punctual: { lights: [{ type: 'point', intensity: 3 }] },
  };
  json.extensionsUsed.push(
    'KHR_materials_variants',
    'KHR_materials_volume',
    'KHR_lights_punctual',
    'EXT_mesh_gpu_instancing',
  );
  return json;
}

/** For `useServer`: answers a request for a range of `bytes`, and returns how many it sent. */
export function sendRange(bytes, response) {
  const [first, last] = response.req.headers.range.match(/\d+/g).map(Number);
  const part = bytes.subarray(first, last + 1);
  response.writeHead(206, { 'content-range': `bytes ${first}-${first + part.length - 1}/${bytes.length}` }).end(part);
  return part.length;
}
