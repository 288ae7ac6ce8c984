// A floor of large JPEG textures, written as a glTF file.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { seededRandom } from './random.js';

export { bake } from '../../dist/node/bake.js';

export const COLUMNS = 10;

/** Noise at every scale, which a JPEG holds in about as many bytes as a photograph. */
function paint(side) {
  const random = seededRandom(1);
  const values = Uint8Array.from({ length: 2 ** 16 }, () => random() * 36);
  const data = new Uint8Array(side * side * 3);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 3) {
      let sum = 20;
      for (let n = 1; n < 12; n += 2) sum += values[((x >> n) * 7 + (y >> n) * 4099 + n * 977) & 0xffff];
      data[at] = data[at + 1] = data[at + 2] = sum;
    }
  }
  return data;
}

/** Each texture is on a square of its own, a unit across. */
export async function writeFloor(folder, count, side) {
  const [data, random] = [paint(side), seededRandom(2)];
  const each = (make) => Array.from({ length: count }, (_, i) => make(i));
  await Promise.all(
    each((i) =>
      sharp(data, { raw: { width: side, height: side, channels: 3 } })
        .linear(
          [0, 1, 2].map(() => 0.6 + random() * 0.7),
          [0, 0, 0],
        )
        .jpeg({ quality: 85, optimiseCoding: false })
        .toFile(join(folder, `${i}.jpg`)),
    ),
  );
  const square = Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1);
  const uri = `data:application/octet-stream;base64,${Buffer.from(square.buffer).toString('base64')}`;
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: each((i) => i) }],
    nodes: each((i) => ({ mesh: i, translation: [i % COLUMNS, 0, Math.floor(i / COLUMNS)] })),
    meshes: each((i) => ({ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: i }] })),
    materials: each((index) => ({ pbrMetallicRoughness: { baseColorTexture: { index }, metallicFactor: 0 } })),
    textures: each((source) => ({ source })),
    images: each((i) => ({ uri: `${i}.jpg` })),
    buffers: [{ uri, byteLength: square.byteLength }],
    bufferViews: [{ buffer: 0, byteLength: square.byteLength }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [0, 0, 0], max: [1, 0, 1] },
      { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: 'VEC2' },
    ],
  };
  await writeFile(join(folder, 'floor.gltf'), JSON.stringify(json));
  return join(folder, 'floor.gltf');
}
