// The fixtures that are mutated, and the input that each seed stands for.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataTexture, FloatType, HalfFloatType, RGBAFormat } from 'three';
import { EXRExporter, NO_COMPRESSION, ZIP_COMPRESSION } from 'three/addons/exporters/EXRExporter.js';
import { bake } from '../../dist/node/bake.js';
import { sampler } from '../support/baked.js';
import { binaryStl, PLY_FORMATS, ply, textStl } from '../support/formats.js';
import { compressedQuad, dataUri, encodeImage, quadGltf } from '../support/gltf.js';
import { quadrantsImage } from '../support/pictures.js';
import { seededRandom } from '../support/scenes.js';
import { below, mutateBaked, mutateBytes, mutateGlb, mutateJson, mutateText, pick } from './mutate.js';

const OBJ = `mtllib a.mtl\no thing\nv 0 0 0 1 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 1e0\nvt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1
g part\nusemtl paint\ns 1\nf 1/1/1 2/2/1 3/3 4/1 5/2\ns off\nusemtl glass\nf -1//1 -2//1 \\\n-3//1\nl 1 2 3\np 4\n`;
const MTL = `newmtl paint\nKd 1 0.5 0\nKs 1 1 1\nNs 30\nKe 0 0 2\nmap_Kd -s 2 2 -o 0.5 0 -clamp on a.png
newmtl glass\nd 0.5\nPr 0.2\nPm 1\nNi 1.4\nPs 1\nPc 1\naniso 0.5\nbump -bm 2 a.png\nmap_d -imfchan r a.png\n`;
const CORNERS = ['0 0 0', '2 0 0', '2 2 0', '1 0.5 1'].map((text) => text.split(' ').map(Number));
const FACETS = [CORNERS.slice(0, 3).flat(), CORNERS.slice(1).flat()];
const VERTEX = ['x', 'y', 'z', 'nx', 'ny', 'nz', 's', 't'].map((name) => `float ${name}`).join(', ');
const PLY_ELEMENTS = [
  {
    vertex: [`${VERTEX}, uchar red, uchar green, uchar blue`, ...CORNERS.map((at) => [...at, 0, 0, 1, 0, 1, 9, 9, 9])],
    face: ['list uchar int vertex_indices', [[0, 1, 2]], [[0, 1, 2, 3]]],
  },
  {
    vertex: ['double x, double y, short z', ...CORNERS],
    face: [
      'list int uint vertex_indices, list uchar float texcoord, int texnumber',
      [[0, 1, 2], FACETS[0].slice(3), 1],
    ],
    edge: ['int vertex1, int vertex2', [0, 1]],
  },
  { vertex: ['float x, float y, float z', ...CORNERS], tristrips: ['list int int vertex_indices', [[0, 1, 2, -1, 3]]] },
];
const HDR = Buffer.concat([
  Buffer.from('#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n'),
  Buffer.of(2, 2, 0, 8, 3, 1, 2, 3, 133, 4, 136, 5, 136, 6, 136, 137, 9, 9, 9, 130, 1, 1, 1, 7),
]);

/** The sampler, with a sparse accessor and more of a material, and its data in files that can be mutated too. */
async function gltfFiles() {
  const json = await sampler(2);
  const { bufferView, componentType } = json.accessors[2];
  json.accessors[0].sparse = { count: 2, indices: { bufferView, componentType }, values: { bufferView: 0 } };
  json.samplers = [{ wrapS: 33071, minFilter: 9728 }];
  json.textures[0].sampler = 0;
  json.materials[0].normalTexture = { index: 0, scale: 1, extensions: { KHR_texture_transform: { scale: [2, 2] } } };
  json.materials[1].extensions.KHR_materials_sheen = { sheenColorFactor: [1, 0, 0], sheenRoughnessFactor: 0.5 };
  json.meshes[2].weights = [0.5];
  json.nodes[3].rotation = [0, 0, 0, 1];
  const files = {};
  for (const [i, entry] of [...json.buffers, ...json.images].entries()) {
    files[`${i}.bin`] = Buffer.from(entry.uri.split(',')[1], 'base64');
    entry.uri = `${i}.bin`;
  }
  return { 'a.gltf': JSON.stringify(json), ...files };
}

async function bakedTiles() {
  const folder = mkdtempSync(join(tmpdir(), 'drawless-'));
  try {
    const json = quadGltf(dataUri(await encodeImage('png', quadrantsImage(66))));
    await bake(Buffer.from(JSON.stringify(json)), join(folder, 'a.drawless'));
    return readFileSync(join(folder, 'a.drawless'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function exr(type, compression) {
  const data = Float32Array.from({ length: 4 * 20 * 4 }, (_, i) => i % 5);
  return new EXRExporter().parse(new DataTexture(data, 4, 20, RGBAFormat, FloatType), { type, compression });
}

/** Gives the function from a seed to `{ kind, name, files }`, in which `name` is the file to load. */
export async function makeInputs() {
  const all = (...list) => Promise.all(list);
  const fixture = (name) => readFileSync(`test/fixtures/${name}`);
  const each = (name, contents, more) => contents.map((content) => ({ [name]: content, ...more }));
  const images = await all(...['png', 'jpeg', 'webp'].map((format) => encodeImage(format, quadrantsImage(4))));
  const [png] = images;
  const plys = PLY_FORMATS.flatMap((format) =>
    PLY_ELEMENTS.map((elements, i) => ply(format, elements, i === 1 ? ['TextureFile a.png', 'TextureFile b.png'] : [])),
  );
  // Each kind's share of the inputs, the mutation that knows its structure, and its fixtures.
  const kinds = Object.entries({
    gltf: [5, mutateJson, [await gltfFiles()]],
    glb: [3, mutateGlb, each('a.glb', await all(...['plain', 'draco', 'meshopt'].map(compressedQuad)))],
    obj: [2, mutateText, [{ 'a.obj': OBJ, 'a.mtl': MTL, 'a.png': png }]],
    ply: [3, mutateText, each('a.ply', plys, { 'b.png': png })],
    stl: [1, mutateText, each('a.stl', [textStl(FACETS, 'a'), binaryStl(FACETS), binaryStl(FACETS, 'COLOR=abcd')])],
    hdr: [1, mutateText, each('a.hdr', [HDR])],
    exr: [
      1,
      mutateBytes,
      each('a.exr', await all(exr(FloatType, NO_COMPRESSION), exr(HalfFloatType, ZIP_COMPRESSION))),
    ],
    image: [
      1,
      mutateBytes,
      each('a.png', [...images, ...['etc1s', 'uastc'].map((id) => fixture(`quadrants-${id}.ktx2`))]),
    ],
    baked: [4, mutateBaked, each('a.drawless', [fixture('sampler-v1.drawless'), await bakedTiles()])],
  }).flatMap((kind) => Array(kind[1][0]).fill(kind));

  return (seed) => {
    const random = seededRandom(seed);
    const [kind, [, mutate, fixtures]] = pick(random, kinds);
    const files = new Map(Object.entries(pick(random, fixtures)).map(([name, bytes]) => [name, Buffer.from(bytes)]));
    const [name, ...others] = files.keys();
    const change = (file, how) => files.get(file).length > 0 && files.set(file, how(random, files.get(file)));
    if (others.length > 0 && random() < 0.3) change(pick(random, others), kind === 'obj' ? mutateText : mutateBytes);
    else if (random() < 0.15) change(name, mutateBytes);
    else for (let left = kind === 'baked' ? 0 : below(random, 3); left >= 0; left--) change(name, mutate);
    return { kind, name, files };
  };
}
