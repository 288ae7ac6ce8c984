// The readers of OBJ, PLY and STL against three.js's loaders, on the same files.
// Run it as bench/dist/formats.js, which bench/build.js makes.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { Input } from '../src/formats/input.ts';
import { readObj } from '../src/formats/obj/read.ts';
import { readPly } from '../src/formats/ply/read.ts';
import { sniffFormat } from '../src/formats/sniff.ts';
import { readStl } from '../src/formats/stl/read.ts';
import { open } from '../src/platform/node/files.ts';
import { ASSETS } from '../test/support/assets.js';
import { createRenderer } from './engines/drawless.js';
import { ripples, WRITERS } from './scenes/model-files.js';
import { median } from './statistics.js';

const command = new Command('node bench/dist/formats.js')
  .argument('[files...]', 'in place of the generated files and those of the test data')
  .option('--triangles <count>', 'of each generated file', Number, 200_000)
  .option('--runs <count>', 'at least, of which the median is taken', Number, 3)
  .option('--json', 'one line for each file')
  .parse();
const { triangles, runs, json } = command.opts();

/** Short runs are repeated for this long. */
const LEAST_MS = 300;

const countOf = ({ index, attributes }) => (index ?? attributes.position).count / 3;
const THREE = {
  '.obj': (bytes) =>
    new OBJLoader().parse(bytes.toString()).children.reduce((sum, { geometry }) => sum + countOf(geometry), 0),
  '.ply': (bytes) => countOf(new PLYLoader().parse(bytes.buffer)),
  '.stl': (bytes) => countOf(new STLLoader().parse(bytes.buffer)),
};

const renderer = await createRenderer({ splitPixels: 0 });

/** Each goes from a path to arrays, and gives how many triangles it found. */
const CASES = {
  threeMs: async (path) => THREE[extname(path).toLowerCase()](await readFile(path)),

  async readMs(path) {
    let count = 0;
    const sink = {
      add: ({ data }) => (count += data.indices ? data.indices.length / 3 : data.positions.length / 9),
      flush() {},
    };
    const input = new Input(await open(pathToFileURL(path), { blocks: true }));
    const read = { obj: readObj, ply: readPly, stl: readStl }[await sniffFormat(input, path)];
    await read(input, () => Promise.reject(new Error('three.js reads no materials here')), sink);
    input.close();
    return count;
  },

  /** All of `scene.load`: also welding, clustering and packing, to which three.js's loaders have no counterpart. */
  async loadMs(path) {
    const scene = renderer.createScene();
    await scene.load(path);
    const { triangles } = scene.stats;
    scene.dispose();
    return triangles;
  },
};

async function measure(path) {
  const rows = {};
  const counts = {};
  for (const [name, read] of Object.entries(CASES)) {
    rows[name] = [];
    for (const end = performance.now() + LEAST_MS; rows[name].length < runs || performance.now() < end; ) {
      const started = performance.now();
      counts[name] = await read(path);
      rows[name].push({ ms: performance.now() - started });
    }
  }
  if (counts.readMs !== counts.threeMs) throw new Error(`${path}: the counts differ: ${JSON.stringify(counts)}`);
  const [threeMs, readMs, loadMs] = Object.keys(CASES).map((name) => median(rows[name], 'ms'));
  const megabytes = statSync(path).size / 1e6;
  return {
    file: basename(path),
    megabytes,
    triangles: counts.readMs,
    threeMs,
    readMs,
    readSpeedUp: threeMs / readMs,
    loadMs,
    loadSpeedUp: threeMs / loadMs,
  };
}

function defaultFiles(folder) {
  const mesh = ripples(Math.round(Math.sqrt(triangles / 2)));
  for (const [name, write] of Object.entries(WRITERS)) writeFileSync(join(folder, name), write(mesh));
  const folders = [folder, join(ASSETS, 'scenes/formats')].filter(existsSync);
  return folders.flatMap((each) =>
    readdirSync(each).flatMap((name) => (extname(name) in THREE ? join(each, name) : [])),
  );
}

const folder = mkdtempSync(join(tmpdir(), 'drawless-'));
try {
  const rows = [];
  for (const path of command.args.length > 0 ? command.args : defaultFiles(folder)) rows.push(await measure(path));
  const rounded = (row) =>
    Object.fromEntries(
      Object.entries(row).map(([key, value]) => [key, value.toFixed ? Number(value.toFixed(1)) : value]),
    );
  if (json) for (const row of rows) console.log(JSON.stringify(row));
  else console.table(rows.map(rounded));
} finally {
  renderer.dispose();
  rmSync(folder, { recursive: true });
}
