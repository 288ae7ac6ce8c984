// Prints the longest tasks of a page's main thread, from `scene.load` until the picture is final, in Chromium with
// software WebGPU. Chromium's trace gives each task's CPU time, which a busy machine does not stretch as it does the clock's.
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { Command } from 'commander';
import { chromium } from 'playwright-core';
import { findChromium, SOFTWARE_WEBGPU } from '../scripts/setup.js';

const command = new Command('node bench/long-tasks.js')
  .argument('<models...>', 'GLB files')
  .option('--no-effects', 'draw with NO_EFFECTS, which software finishes far sooner')
  .option('--draw-late', 'draw nothing until the model has loaded')
  .option('--trace <file>', "write the last model's trace there, with samples, for the browser's tools")
  .parse();
const { effects, drawLate, trace } = command.opts();

/** Runs in the page. By default it draws all along, as a viewer does. */
async function show([url, hasEffects, drawsLate]) {
  const { createRenderer, NO_EFFECTS } = await import('/index.js');
  const renderer = await createRenderer({ splitPixels: 6 });
  const scene = renderer.createScene();
  const target = document.querySelector('canvas');
  const view = renderer.createView({ scene, target, ...(hasEffects ? {} : NO_EFFECTS) });
  const nextFrame = () => new Promise(requestAnimationFrame);
  await renderer.compile();
  await nextFrame();

  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
  const start = performance.mark('load').startTime;
  let loadMs;
  const loading = scene.load(url).then((model) => {
    loadMs = performance.now() - start;
    view.frame(model);
    scene.bounds();
  });
  const drawing = (async () => {
    if (drawsLate) await loading.then(nextFrame);
    for (; loadMs === undefined || !view.isFinal; await nextFrame()) if (!view.isFinal) await renderer.render();
  })();
  await Promise.all([loading, drawing]);
  await renderer.finished();
  await nextFrame();
  return { loadMs, longTasks: longTasks.length };
}

/** The tasks of the thread that made the mark, from the one that made it on. */
function tasksAfterMark({ traceEvents }) {
  const mark = traceEvents.find(({ name }) => name === 'load');
  return traceEvents.filter(
    ({ name, pid, tid, ts, dur }) => name === 'RunTask' && pid === mark.pid && tid === mark.tid && ts + dur > mark.ts,
  );
}

const server = createServer(async ({ url }, response) => {
  if (url === '/') return response.end('<!doctype html><canvas width="160" height="90"></canvas>');
  const path = command.args[url.slice(1)] ?? new URL(`../dist/browser/${basename(url)}`, import.meta.url);
  const content = await readFile(path).catch(() => undefined);
  if (url.endsWith('.js')) response.setHeader('content-type', 'text/javascript');
  response.statusCode = content ? 200 : 404;
  response.end(content);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const browser = await chromium.launch({ executablePath: findChromium(), args: SOFTWARE_WEBGPU });
try {
  const categories = ['disabled-by-default-devtools.timeline', 'blink.user_timing'];
  if (trace) categories.push('devtools.timeline', 'disabled-by-default-v8.cpu_profiler');
  const rows = {};
  for (const [i, model] of command.args.entries()) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await browser.startTracing(page, { categories });
    const { loadMs, longTasks } = await page.evaluate(show, [`/${i}`, effects, drawLate]);
    const recorded = await browser.stopTracing();
    await page.close();
    if (trace) await writeFile(trace, recorded);
    const tasks = tasksAfterMark(JSON.parse(recorded));
    const longest = (field) => Math.round(tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
    rows[basename(model)] = {
      'longest task, CPU ms': longest('tdur'),
      'longest task, clock ms': longest('dur'),
      'tasks over 50 ms': longTasks,
      'load, ms': Math.round(loadMs),
    };
  }
  console.table(rows);
} finally {
  await browser.close();
  server.close();
}
