// Small files that ask for much. One process tries them all, under a cap on memory and time.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DataTexture, FloatType, RGBAFormat } from 'three';
import { EXRExporter } from 'three/addons/exporters/EXRExporter.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { dracoCounts } from '../../src/formats/gltf/draco-counts.ts';
import { addAccessor, compressedQuad, dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';

const write = useFolder();
const GROWS = /^limit: .*it would grow to .* MiB/;
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const withExtras = (depth) => JSON.stringify(quadGltf()).replace('"name"', `"extras":${nested(depth)},"name"`);
const chain = (length) =>
  gltf((json) => ({ nodes: [...times(length - 1, (i) => ({ children: [i + 1] })), ...json.nodes] }));
const zeros = (json, count, more) => json.accessors.push({ componentType: 5126, type: 'VEC3', count, ...more }) - 1;
const drawing = (...primitives) => ({ meshes: [{ primitives }] });

function gltf(changesFor) {
  const json = quadGltf();
  return { ...json, ...changesFor(json, json.meshes[0].primitives[0]) };
}

function patched(file, patch) {
  const bytes = Buffer.from(file);
  patch(bytes);
  return bytes;
}

const image = (file, patch) => quadGltf(dataUri(patched(file, patch)));
const ktx2 = readFileSync('test/fixtures/quadrants-uastc.ktx2');
const exr = await new EXRExporter().parse(new DataTexture(new Float32Array(4), 1, 1, RGBAFormat, FloatType));
/** Of 268 million faces and 3 points, after some metadata. */
const DRACO = Buffer.from(
  'DRACO\x02\x02\x01\x01\x00\x80\x01\x00\x01\x01a\x02bc\x00\x00\x01\x01d\x00\x00\x00\x03\x80\x80\x80\x80\x01',
  'latin1',
);
const sparse = { count: 1, indices: { bufferView: 2, componentType: 5123 }, values: { bufferView: 0 } };

const FILES = [
  ['sparse.gltf', GROWS, gltf((json) => drawing({ attributes: { POSITION: zeros(json, 1.5e8, { sparse }) } }))],
  ['accessor.gltf', /^limit: .*2 GiB/, gltf((json) => drawing({ attributes: { POSITION: zeros(json, 3e9) } }))],
  [
    'shared-accessor.gltf',
    GROWS,
    gltf((json) => {
      const POSITION = zeros(json, 9e5);
      return drawing(...times(1000, () => ({ attributes: { POSITION } })));
    }),
  ],
  [
    'meshopt.gltf',
    GROWS,
    gltf((json) => {
      const compression = { buffer: 0, byteLength: 48, byteStride: 12, count: 1.5e8, mode: 'ATTRIBUTES' };
      json.bufferViews[0].extensions = { EXT_meshopt_compression: compression };
    }),
  ],
  [
    'draco.gltf',
    GROWS,
    gltf((json, primitive) => {
      const { bufferView } = json.accessors[addAccessor(json, Uint8Array.from(DRACO), 'SCALAR')];
      primitive.extensions = { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION: 0 } } };
    }),
  ],
  [
    'copies.gltf',
    GROWS,
    gltf((json) => {
      json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { _ID: zeros(json, 3e7) } } };
    }),
  ],
  [
    'nodes-times-parts.gltf',
    GROWS,
    gltf((json) => ({
      ...drawing(...times(5000, () => ({ attributes: { POSITION: 0 } }))),
      nodes: times(5000, () => json.nodes[0]),
      scenes: undefined,
    })),
  ],
  [
    'targets.gltf',
    GROWS,
    gltf((json) => ({
      ...drawing({ attributes: { POSITION: zeros(json, 3e5) }, targets: times(1000, () => ({})) }),
      animations: [
        {
          channels: [{ sampler: 0, target: { node: 0, path: 'weights' } }],
          samplers: [{ input: zeros(json, 1, { type: 'SCALAR' }), output: zeros(json, 1000, { type: 'SCALAR' }) }],
        },
      ],
    })),
  ],
  [
    'doubling.gltf',
    /^invalid-file: .*two parents/,
    gltf((json) => ({
      nodes: [...times(60, (i) => ({ children: [i + 1, i + 1] })), ...json.nodes],
    })),
  ],
  [
    'cycle.gltf',
    /^invalid-file: .*own ancestor/,
    gltf((json) => ({ nodes: [...json.nodes, { children: [2] }, { children: [1] }] })),
  ],
  ['deepest.gltf', /^it loads/, chain(65_536)],
  ['too-deep.gltf', /^limit: .*more than 65536 nodes/, chain(65_537)],
  ['deepest-extras.gltf', /^it loads/, withExtras(256)],
  ['extras.gltf', /^limit: .*nested more than 256/, withExtras(100_000)],
  [
    'png.gltf',
    /^limit: .*20000x20000/,
    image(await encodeImage('png'), (bytes) => [16, 20].map((at) => bytes.writeUInt32BE(20_000, at))),
  ],
  [
    'jpeg.gltf',
    /^limit: .*65535x65535/,
    image(await encodeImage('jpeg'), (bytes) => bytes.writeInt32BE(-1, bytes.indexOf('ffc0', 'hex') + 5)),
  ],
  [
    'webp.gltf',
    /^limit: .*16777216x16777216/,
    image(await encodeImage('webp'), (bytes) => bytes.fill('X', 15, 16).fill(255, 24, 30)),
  ],
  ['ktx2.gltf', /^limit: .*32768x32768/, image(ktx2, (bytes) => [20, 24].map((at) => bytes.writeUInt32LE(32_768, at)))],
  ['ktx2-level.gltf', /^limit: .*inflates to 2000000000/, image(ktx2, (bytes) => bytes.writeUInt32LE(2e9, 96))],
  ['empty.hdr', GROWS, '#?RADIANCE\n\n-Y 8192 +X 16384\n'],
  [
    'empty.exr',
    GROWS,
    patched(exr, (bytes) => {
      const at = bytes.indexOf('dataWindow') + 21;
      bytes.writeInt32LE(16_383, at + 8);
      bytes.writeInt32LE(8191, at + 12);
    }),
  ],
  ['chunk.gz', /^invalid-file: .*checksum/, Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(2 ** 20))))],
  [
    'count.ply',
    /^invalid-file: .*cut short/,
    'ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nproperty float y\nproperty float z\nend_header\n',
  ],
  ['count.stl', /^invalid-file: .*cut short/, Buffer.alloc(134).fill(255, 80, 84)],
  ['index.obj', /^invalid-file: .*vertex 4000000000/, 'v 0 0 0\nf 1 1 4000000000\n'],
];

describe.runIf(process.platform === 'linux')('in 1 GiB and a minute for all', () => {
  let outcomes;
  beforeAll(() => {
    const paths = FILES.map(([name, , content]) => write(name, content));
    const capped = ['-c', 'ulimit -d 1048576 && ulimit -t 60 && exec "$@"', 'sh', process.execPath];
    const { status, stdout, stderr } = spawnSync('sh', [...capped, 'test/support/refusals.js', ...paths], {
      encoding: 'utf8',
      timeout: 110_000,
    });
    expect(status, stderr).toBe(0);
    outcomes = JSON.parse(stdout);
  });

  test.each(FILES)('%s: %s', (name, outcome) => {
    expect(outcomes[write(name)]).toMatch(outcome);
  });
});

test("Draco's counts are read from its header", async () => {
  const glb = Buffer.from(await compressedQuad('draco'));
  expect(dracoCounts(glb.subarray(glb.indexOf('DRACO')))).toEqual({ faces: 2, points: 4 });
  expect(dracoCounts(DRACO)).toEqual({ faces: 2 ** 28, points: 3 });
});
