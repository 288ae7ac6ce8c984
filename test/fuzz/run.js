// Each input must load, or be refused with a DrawlessError that says what is wrong with the file.
import { mkdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { makeInputs } from './inputs.js';
import { decoding, drawing } from './targets.js';

const CODES = ['invalid-file', 'unsupported-file', 'unreadable-file', 'limit'];
/** What the engine says of a mistake in our code, where it is only wrapped. */
const ENGINE =
  /Cannot (read|set|convert|destructure|use|create)|is not (a function|iterable|a constructor)|Invalid (typed array|array|string|URL|DataView)|(of|the) bounds|call stack|allocation failed|should be a multiple|Received/;

/** It has a thread of its own, since a loop that never ends lets no timer run. */
const WATCHDOG = `
  const { seed, seconds } = require('node:worker_threads').workerData;
  let [last, since] = [];
  setInterval(() => {
    if (seed[0] !== last) [last, since] = [seed[0], Date.now()];
    const fault = Date.now() - since > seconds * 1000 ? 'it hangs' : process.memoryUsage.rss() > 3e9 && 'it takes 3 GB';
    if (!fault) return;
    require('node:fs').writeSync(1, 'seed ' + last + ': ' + fault + '\\n');
    process.kill(process.pid, 'SIGKILL');
  }, 200);`;

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '10000' },
    draw: { type: 'boolean', default: false },
  },
});
const [first, count] = [Number(values.seed), Number(values.count)];
const inputOf = await makeInputs();
const target = values.draw ? await drawing() : decoding();
const current = new Float64Array(new SharedArrayBuffer(8));
new Worker(WATCHDOG, { eval: true, workerData: { seed: current, seconds: values.draw ? 120 : 20 } }).unref();

const tally = {};
let slowest = { ms: 0 };
for (let seed = first; seed < first + count; seed++) {
  current[0] = seed;
  const input = inputOf(seed);
  // The files of a single input are kept, to try them elsewhere.
  if (count === 1) mkdirSync(`out/fuzz/${seed}`, { recursive: true });
  if (count === 1) for (const [name, bytes] of input.files) writeFileSync(`out/fuzz/${seed}/${name}`, bytes);
  const started = performance.now();
  const [outcome, fault] = await target.load(input).then(
    (warnings = []) => ['loaded', warnings.find((warning) => ENGINE.test(warning))],
    (error) => ['refused', CODES.includes(error.code) && !ENGINE.test(error.message) ? undefined : error],
  );
  const ms = Math.round(performance.now() - started);
  if (ms > slowest.ms) slowest = { seed, ms };
  tally[input.kind] ??= { loaded: 0, refused: 0, failed: 0 };
  tally[input.kind][fault ? 'failed' : outcome]++;
  if (fault) console.log(`seed ${seed}:`, count === 1 ? fault : JSON.stringify(String(fault)));
  if (fault) process.exitCode = 1;
}
target.dispose();
console.log(JSON.stringify({ ...tally, slowest, peakBytes: process.resourceUsage().maxRSS * 1024 }));
