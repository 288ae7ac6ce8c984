// Runs Drawless and its peers side by side. docs/performance.md has the method.
import { fork } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import * as parse from '../src/cli/parse.ts';
import { measureLodBuild } from './lod-build.js';
import { SCENES } from './scenes/catalog.js';
import { median } from './statistics.js';

const RUNS = 5;
const OUR_MODES = ['drawless auto', 'drawless portable', 'drawless hardware'];

const ALL = [...Object.keys(SCENES), 'lod-build'];

const command = new Command('npm run bench --')
  .argument('[scenes...]', ALL.join(', '))
  .option('--size <WxH>', 'of the picture', parse.size, { width: 1920, height: 1080 })
  .option('--json', 'print a JSON line for each engine and mode')
  .option('--only <pattern>', 'run only the rows whose "engine mode" matches', (text) => new RegExp(text), /./)
  .option('--seed <n>', 'of the generated scenes', parse.number('a whole number', Number.isInteger), 1234)
  .option(
    '--count <n>',
    'of objects, in the scenes that place many',
    parse.number('a whole number from 1', (n) => Number.isInteger(n) && n >= 1),
  )
  .option(
    '--frames <n>',
    'frames of the camera path that a run covers',
    parse.number('1 or more', (n) => n >= 1),
  )
  .option('--pictures <folder>', "write each row's picture there")
  .option('--no-quality', 'skip the pictures at full detail, which are slow without a GPU')
  .parse();
const { size, json, only, seed, count, frames, pictures, quality } = command.opts();
const names = command.args.length > 0 ? command.args : ALL;
for (const name of names) if (!ALL.includes(name)) command.error(`error: there is no scene ${name}`, { exitCode: 2 });
if (pictures) mkdirSync(pictures, { recursive: true });
const references = mkdtempSync(join(tmpdir(), 'drawless-bench-'));
process.on('exit', () => rmSync(references, { recursive: true }));

/** A row's process. After its first error it is asked nothing more. */
function start(scene, name) {
  const [engine, mode] = name.split(' ');
  const noise = process.env.DRAWLESS_DEBUG ? 2 : 'ignore';
  const execArgv = ['--max-old-space-size=8192'];
  const child = fork(new URL('./measure.js', import.meta.url), { stdio: ['ignore', noise, noise, 'ipc'], execArgv });
  const row = { scene, engine, mode };
  let answer;
  child.on('message', (reply) => answer(reply));
  child.on('exit', (code, signal) => answer({ error: `its process ended (${signal ?? code})` }));
  const ask = async (request, input) => {
    if (row.error) return {};
    const reply = await new Promise((resolve) => {
      answer = resolve;
      child.send({ request, ...input }, () => {});
    });
    row.error = reply.error;
    return reply;
  };
  return { row, runs: [], ask, stop: () => child.kill() };
}

async function measure(scene) {
  const rows = [...OUR_MODES, ...(SCENES[scene].ours ?? []), ...SCENES[scene].peers].filter((name) => only.test(name));
  const players = rows.map((name) => start(scene, name));
  // One at a time, since set-up is timed too.
  for (const { row, ask } of players) Object.assign(row, await ask('setUp', { ...row, size, seed, count, frames }));
  for (const { ask } of players) await ask('warmUp');
  for (let run = 0; run < RUNS; run++) for (const { runs, ask } of players) runs.push(await ask('run'));
  for (const { row, runs, ask, stop } of players) {
    const picturePath = pictures && join(pictures, `${scene}-${row.engine}-${row.mode}.png`);
    // Drawless's modes share one picture at full detail.
    const reference = join(references, `${scene} ${row.engine} ${row.engine === 'drawless' ? '' : row.mode}`);
    const referencePath = quality && !SCENES[scene].lacksReference && reference;
    const details = await ask('finish', { picturePath, referencePath });
    for (const field of ['frameMs', 'cpuMs', 'latencyMs']) row[field] = row.error ? null : median(runs, field);
    Object.assign(row, details, { size: `${size.width}x${size.height}` });
    stop();
  }
  const peers = players.filter(({ row }) => row.engine !== 'drawless' && !row.error);
  const best = Math.min(...peers.map(({ row }) => row.frameMs));
  return players.map(({ row }) => ({
    ...row,
    timesBestPeer: peers.length > 0 && !row.error ? best / row.frameMs : null,
  }));
}

function printTable(rows) {
  const line = (name, ...cells) => console.log(name.padEnd(34) + cells.map((cell) => cell.padStart(13)).join(''));
  console.log(`\n${rows[0].scene}, ${rows[0].size}, on ${rows.find((row) => row.adapter)?.adapter}`);
  line('', 'frame ms', 'x best peer', 'CPU ms', 'latency ms', 'GPU MB', 'error', 'first ms', 'upload B');
  for (const {
    engine,
    mode,
    error,
    frameMs,
    timesBestPeer,
    cpuMs,
    latencyMs,
    gpuBytes,
    pictureError,
    firstPictureMs,
    uploadBytes,
  } of rows) {
    if (error) line(`${engine} ${mode}`, `failed: ${error}`);
    else
      line(
        `${engine} ${mode}`,
        ...[frameMs, timesBestPeer, cpuMs, latencyMs].map((x) => x?.toFixed(2) ?? ''),
        (gpuBytes / 1e6).toFixed(0),
        pictureError?.toFixed(2) ?? '',
        firstPictureMs.toFixed(0),
        String(uploadBytes ?? ''),
      );
  }
}

for (const scene of names) {
  const file = SCENES[scene]?.file;
  if (file && !existsSync(file)) {
    console.error(`${scene} is skipped: ${file} is not there. DRAWLESS_ASSETS names the folder of test data.`);
    continue;
  }
  const rows = await (SCENES[scene] ? measure(scene) : measureLodBuild());
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
  if (json) for (const row of rows) console.log(JSON.stringify(row, rounded));
  else if (!SCENES[scene]) console.table(rows, ['mode', 'millionsPerSecond', 'levelsAlone']);
  else if (rows.length > 0) printTable(rows);
  if (rows.some((row) => row.error)) process.exitCode = 1;
}
