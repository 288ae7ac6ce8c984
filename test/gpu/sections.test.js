// Section planes and their caps, against a ray tracer of boxes.
import { expect, test } from 'vitest';
import { box, sphere, torus } from '../../dist/node/index.js';
import { COMPILING_MODES, MODES, TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, encode, expectColor, middleOf, pixelAt } from '../support/pictures.js';
import { strayPixels } from '../support/rays.js';
import { clutter, DARKNESS, FACING_QUAD, MATTE, QUAD, translation } from '../support/scenes.js';
import { addSolids, firstHit, solid } from '../support/solids.js';

const gpu = useRenderer({ portable: true });
const BACKGROUND = [0.1, 0.2, 0.3];
const CAP_SHADE = 0.55;
const CAMERA = { eye: [3, 4, 5], target: [0, 0, 0] };
const TOP = { point: [0, 0.3, 0], normal: [0, 1, 0] };
const SLANT = { point: [0.4, 0, 0.5], normal: [0.6, 0, 0.8] };

/** A wall that stands on a slab and has a post inside it, one box mirrored, one whole and one cut away. */
const SOLIDS = [
  solid([0, -1.1, 0], [5, 0.2, 5], [0.5, 0.5, 0.5]),
  solid([0, 0, 0], [3, 2, 1], [1, 0, 0]),
  solid([-0.6, 0.1, 0], [0.5, 1.4, 0.5], [0, 1, 0]),
  solid([1.5, 0, -1.5], [-0.8, 1.8, 0.8], [0, 0, 1]),
  solid([-1.8, -0.7, 1.4], [0.5, 0.5, 0.5], [1, 1, 0]),
  solid([0, 2, 0], [4, 0.2, 4], [1, 0, 1]),
];

function stage(settings) {
  const parts = gpu.stage({ toneMap: 'none', background: BACKGROUND, camera: CAMERA, ...settings });
  return { ...parts, solids: addSolids(parts.scene, SOLIDS) };
}

async function expectTraced(view, solids, settings) {
  const picture = await gpu.shoot(view, settings);
  const trace = (ray) => {
    const hit = firstHit(solids, ray, view.settings);
    if (!hit?.isCap) return hit?.solid.color ?? BACKGROUND;
    return view.settings.capColor ?? hit.solid.color.map((value) => value * CAP_SHADE);
  };
  // A cut goes a quarter of a pixel deep, which shows as more on a slanting face.
  expect(strayPixels(picture, view.camera, trace, { margin: 0.6 })).toEqual([]);
  return picture;
}

test.each(COMPILING_MODES)('planes cut and caps fill, in the mode %s', async (mode) => {
  const { view, solids } = stage(MODES[mode]);
  for (const orthoHeight of [null, 6]) {
    view.setCamera({ orthoHeight });
    for (const sections of [[TOP], [TOP, SLANT], [{ ...TOP, normal: [0, -1, 0] }]])
      for (const caps of [true, false]) await expectTraced(view, solids, { sections, caps });
  }
});

test('six planes leave a box, whose caps hold where the far planes cut the solid too', async () => {
  const { view, solids } = stage({ camera: { eye: [1, 1.3, 1.7], target: [0, 0, 0] } });
  const sections = [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => ({ point: [0, 0, 0].with(axis, side * 0.3), normal: [0, 0, 0].with(axis, side * 2) })),
  );
  expectColor(middleOf(await expectTraced(view, solids, { sections, capColor: [0, 1, 1] })), [0, 255, 255]);
  await expectTraced(view, solids, { sections: [] });
});

test('a face that lies in the plane goes whole, and the cap under it shows', async () => {
  const { view, solids } = stage({ sections: [{ point: [0, 1, 0], normal: [0, 1, 0] }] });
  solids[2].node.remove();
  const isRed = (red) => (color) => color[0] === red && color[1] === 0;
  for (const x of [0.01, 0.02, 0.5]) {
    view.setCamera({ eye: [x, 6, 0.1] });
    const picture = await gpu.shoot(view);
    expect(countPixels(picture, isRed(encode(CAP_SHADE)))).toBeGreaterThan(600);
    expect(countPixels(picture, isRed(255))).toBe(0);
  }
});

test('only closed solids get caps, and the hole of a ring stays open', async () => {
  const sections = [{ point: [0, 0, 0], normal: [0, 1, 0] }];
  const camera = { eye: [0, 5, 0], target: [0, 0, 0], orthoHeight: 2 };
  const { scene, view } = gpu.stage({ width: 64, height: 64, camera, sections, capColor: [0, 1, 0] });
  const material = scene.createMaterial({ baseColor: [1, 0, 0], unlit: true, doubleSided: true });
  const node = scene.add({ mesh: scene.createMesh(torus(0.7, 0.2, 48)), material });
  const isCap = (color) => color[1] === 255;
  const ring = await gpu.shoot(view);
  expect(countPixels(ring, isCap) / (4 * Math.PI * 0.7 * 0.2 * 32 ** 2)).toBeCloseTo(1, 1);
  expect(middleOf(ring)[3]).toBe(0);

  const { positions, indices } = box();
  node.setMesh(scene.createMesh({ positions, indices: indices.slice(6) }));
  expect(countPixels(await gpu.shoot(view), isCap)).toBe(0);
  node.setMesh(scene.createMesh(box()));
  expect(countPixels(await gpu.shoot(view), isCap)).toBe(32 * 32);
  node.setState({ visible: false });
  expect(countPixels(await gpu.shoot(view))).toBe(0);
});

test('culling drops what is cut away, objects and clusters, and changes no pixel', async () => {
  const { scene, view } = gpu.stage({ camera: { eye: [9, 7, 12], target: [0, 0, 0] }, lodError: 0 });
  const root = clutter(scene);
  const drawn = async (settings) => ({ picture: await gpu.shoot(view, settings), ...(await view.readStats()) });
  const whole = await drawn({});
  const sections = [{ point: [0, -1.5, 0], normal: [0, 1, 0] }, SLANT];
  const culled = await drawn({ sections });
  expect(culled.objects).toBeLessThan(whole.objects / 3);
  expect(countDifferent(culled.picture, (await drawn({ cull: false })).picture)).toBe(0);

  root.remove();
  scene.add({ mesh: scene.createMesh(sphere(4, 96)) });
  const ball = await drawn({ cull: true, sections: [] });
  expect((await drawn({ sections })).clusters).toBeLessThan(ball.clusters / 2);
});

test('what is cut away casts no shadow, and transparent things are cut too', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, toneMap: 'none', shadows: true });
  scene.setLighting({ ...DARKNESS, sunDirection: [0, 1, 1], sunColor: Array(3).fill(Math.SQRT2) });
  const [mesh, material] = [scene.createMesh(QUAD), scene.createMaterial(MATTE)];
  scene.add({ mesh, material });
  scene.add({ mesh, material, position: [0, 10, 10], scale: 2 });
  const glass = scene.createMaterial({ baseColor: [0, 0, 1, 0.5], alphaMode: 'blend', unlit: true });
  const pane = scene.add({ mesh, material: glass, position: [0, 0, 2.5] });
  expectColor(middleOf(await gpu.shoot(view)), [0, 0, encode(0.5)]);
  // It passes behind the caster and the pane where x is above 0.
  const sections = [{ point: [0, 0, 10], normal: [1, 0, 0.11] }];
  pane.setTransform({ position: [0.825, 0, 2.5] });
  const picture = await gpu.shoot(view, { sections });
  expectColor(pixelAt(picture, 4, 16), [0, 0, 0]);
  expectColor(pixelAt(picture, 22, 16), [0.5, 0.5, 1].map(encode));
  expectColor(pixelAt(picture, 31, 16), [255, 255, 255]);
});

test('a cut 6,000 km from the origin is the cut at the origin', async () => {
  const shoot = async (origin) => {
    const moved = (point) => point.map((value, axis) => value / 100 + origin[axis]);
    const sections = [TOP, SLANT].map(({ point, normal }) => ({ point: moved(point), normal }));
    const { scene, view } = gpu.stage({ sections, camera: { eye: moved(CAMERA.eye), target: moved(CAMERA.target) } });
    addSolids(scene, SOLIDS, scene.add({ position: origin, scale: 0.01 }));
    return gpu.shoot(view);
  };
  expect(countDifferent(await shoot([0, 0, 0]), await shoot([6e6, -3e6, 2e6]))).toBeLessThan(4);
});

test('wrong sections are refused by name, and change nothing', () => {
  const { view } = gpu.stage({ sections: [TOP] });
  expect(() => view.configure({ sections: Array(7).fill(TOP) })).toThrow(/at most 6 sections/);
  expect(() => view.configure({ sections: [{ point: [0, 0, 0], normal: [0, 0, 0] }] })).toThrow(/sections\[0\].normal/);
  expect(() => view.configure({ sections: [TOP, { normal: [0, 1, 0] }] })).toThrow(/sections\[1\].point/);
  expect(() => view.configure({ sections: TOP })).toThrow(/array/);
  expect(view.settings.sections).toEqual([TOP]);
});

test.skipIf(TOO_SLOW)('caps, states and picks span several chunks of instances', async () => {
  const { scene, view } = gpu.stage({ toneMap: 'none', background: BACKGROUND, camera: CAMERA, raster: 'compute' });
  const early = addSolids(scene, [SOLIDS[0], SOLIDS[2]]);
  scene.addInstances({ mesh: scene.createMesh(QUAD), count: 2 ** 21, matrix: translation(0, 50, 0) });
  const [wall, hidden] = addSolids(scene, [SOLIDS[1], SOLIDS[3]]);
  hidden.node.setState({ visible: false });
  for (const orthoHeight of [null, 6]) {
    view.setCamera({ orthoHeight });
    await expectTraced(view, [...early, wall], { sections: [TOP] });
  }
  const found = await view.pickRect(view.area);
  expect(new Set(found.map(({ node }) => node))).toEqual(new Set([...early, wall].map(({ node }) => node)));
  const { x, y } = view.project([-0.6, 0.3, 0]);
  expect((await view.pick(x, y)).node).toBe(early[1].node);
  const front = view.project([0, -0.5, 0.5]);
  expect((await view.pick(front.x, front.y)).node).toBe(wall.node);
});
