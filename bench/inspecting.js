// What inspecting a large model costs: changes of state on the CPU, picks, and frames with each way of showing it.
import { join } from 'node:path';
import { Command } from 'commander';
import { box, createRenderer } from '../dist/node/index.js';
import { ASSETS } from '../test/support/assets.js';
import { seededRandom } from './scenes/random.js';
import { median } from './statistics.js';

const COUNT = 100_000;
const ROUNDS = 21;
const FRAMES = 40;

const {
  model: path,
  portable,
  frames,
} = new Command('node bench/inspecting.js')
  .option('--model <file>', 'for frames and picks', join(ASSETS, 'scenes/bim-hospital/hospital.glb'))
  .option('--portable', 'use no optional feature')
  .option('--no-frames', 'time only the changes of state')
  .parse()
  .opts();
const renderer = await createRenderer({ portable });
const report = (name, ...times) => console.log(name.padEnd(44), ...times.map((ms) => ms.toFixed(2).padStart(8)));

async function timed(run) {
  const started = performance.now();
  await run();
  return performance.now() - started;
}

async function medianOf(count, measure) {
  const times = [];
  for (let round = 0; round < count; round++) times.push({ ms: await measure(round) });
  return median(times, 'ms');
}

/** The call, and what it adds to recording the next frame. */
async function timeStates() {
  const scene = renderer.createScene();
  const view = renderer.createView({
    scene,
    target: { width: 8, height: 8 },
    refine: 0,
    antialias: false,
    shadows: false,
  });
  const random = seededRandom(1);
  const mesh = scene.createMesh(box());
  const root = scene.add({ position: [0, 1e3, 0] });
  const floors = Array.from({ length: 100 }, () => scene.add({ parent: root }));
  const nodes = Array.from({ length: COUNT }, (_, i) => scene.add({ mesh, parent: floors[Math.floor(i / 1000)] }));
  const set = scene.addInstances({ mesh, count: COUNT, position: [0, 1e3, 0] });
  const copies = Uint32Array.from({ length: COUNT }, (_, i) => i);
  const colors = [0, 1].map(() => Float32Array.from({ length: COUNT * 3 }, random));
  const cases = {
    'a subtree': (round) => root.setState({ visible: round % 2 === 0 }),
    'a list of nodes': (round) => scene.setState({ selected: round % 2 === 1 }, nodes),
    'a list of nodes, a colour for each': (round) => scene.setState({ color: colors[round % 2] }, nodes),
    'a set': (round) => set.setState({ visible: round % 2 === 0 }),
    'a list of copies, a colour for each': (round) => set.setState({ color: colors[round % 2] }, copies),
  };
  const timeFrame = async (change, round) => {
    const ms = await timed(() => {
      change(round);
      return renderer.render(view);
    });
    await renderer.finished();
    return ms;
  };
  await renderer.compile();
  const idle = await medianOf(ROUNDS, (round) => timeFrame(() => {}, round));
  console.log(`CPU ms to change ${COUNT.toLocaleString('en')} objects and record their upload`);
  for (const [name, change] of Object.entries(cases))
    report(name, (await medianOf(ROUNDS, (round) => timeFrame(change, round))) - idle);
  scene.dispose();
}

async function timeFrames() {
  const scene = renderer.createScene();
  const view = renderer.createView({ scene, target: { width: 1920, height: 1080 } });
  const model = await scene.load(path);
  await scene.ready();
  view.frame(model);
  const { eye, target } = view.camera;
  const leaves = model.root.findAll((node) => node.children.length === 0);
  const plain = { visible: true, selected: false, xray: false };
  const cases = {
    'the default look': [{}],
    'a tenth selected': [{}, { selected: true }, leaves.filter((_, i) => i % 10 === 0)],
    edges: [{ edges: true }],
    'a level cut': [{ sections: [{ point: target, normal: [0, 1, 0] }], caps: false }],
    'a level cut with caps': [{ sections: [{ point: target, normal: [0, 1, 0] }] }],
    'all x-rayed': [{}, { xray: true }],
  };
  console.log('\nms for a frame in motion, a pick and a rectangle over the whole view');
  for (const [name, [settings, state = {}, objects]] of Object.entries(cases)) {
    view.configure({ edges: false, sections: [], caps: true, ...settings });
    scene.setState(plain);
    scene.setState(state, objects);
    await renderer.compile();
    const fly = async () => {
      for (let frame = 0; frame < FRAMES; frame++) {
        view.setCamera({ eye: eye.with(0, eye[0] + (eye[2] - target[2]) * frame * 0.002) });
        await renderer.render(view);
      }
      await renderer.finished();
    };
    const frame = (await medianOf(5, () => timed(fly))) / FRAMES;
    const pick = await medianOf(ROUNDS, (round) => timed(() => view.pick(800 + round * 16, 540)));
    report(name, frame, pick, await medianOf(5, () => timed(() => view.pickRect(view.area))));
  }
}

console.log(renderer.adapter.name);
await timeStates();
if (frames) await timeFrames();
renderer.dispose();
