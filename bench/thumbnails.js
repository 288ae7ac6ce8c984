// Pictures a second from `drawless render` with many files, from the start of its process to the end.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { ripples, WRITERS } from './scenes/model-files.js';

const CLI = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));
/** Of each generated model's grid: 5,000 triangles. */
const SIDE = 50;

const { folder, count, size, json } = new Command('node bench/thumbnails.js')
  .option('--folder <path>', 'of models, at any depth, in place of generated ones')
  .option('--count <pictures>', 'in each run; a folder is gone through as often as that takes', Number, 200)
  .option('--size <WxH>', 'of each picture', '256x256')
  .option('--json', 'one line for each run')
  .parse()
  .opts();

const scratch = mkdtempSync(join(tmpdir(), 'drawless-'));

function generate(index) {
  const [name, write] = Object.entries(WRITERS)[index % Object.keys(WRITERS).length];
  const path = join(scratch, `${index}-${name}`);
  writeFileSync(path, write(ripples(SIDE, index)));
  return path;
}

function run(mode, files, ...flags) {
  const output = join(scratch, '{index}-{frame}.png');
  const started = performance.now();
  const args = [CLI, 'render', ...files, '-o', output, '--size', size, '--json', ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: Infinity });
  const seconds = (performance.now() - started) / 1000;
  if (!stdout) throw new Error(stderr);
  const { adapter, pictures, failed } = JSON.parse(stdout);
  const row = { mode, adapter, size, pictures, failed, seconds, picturesPerSecond: pictures / seconds };
  if (json) console.log(JSON.stringify(row));
  else
    console.log(
      `${mode.padEnd(24)} ${pictures} pictures, ${failed} failed, ${seconds.toFixed(1)} s: ${row.picturesPerSecond.toFixed(2)} a second on ${adapter}`,
    );
}

try {
  const found =
    folder && readdirSync(folder, { recursive: true }).filter((name) => /\.(gltf|glb|obj|ply|stl)$/i.test(name));
  if (found?.length === 0) throw new Error(`${folder} holds no models`);
  const files = Array.from({ length: count }, (_, i) => (found ? join(folder, found[i % found.length]) : generate(i)));
  run('one file', files.slice(0, 1));
  run('many files', files);
  run('many files, --refine 0', files, '--refine=0');
  run('turntable', files.slice(0, 1), `--turntable=${count}`);
} finally {
  rmSync(scratch, { recursive: true });
}
