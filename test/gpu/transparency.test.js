// Blended and transmissive materials, against a ray tracer that sorts its hits.
import { describe, expect, test } from 'vitest';
import { sphere } from '../../dist/node/index.js';
import { COMPILING_RASTERS, MODES, TOO_SLOW, useRenderer } from '../support/gpu.js';
import {
  countDifferent,
  countPixels,
  encode,
  expectColor,
  image,
  middleOf,
  pixelAt,
  quadrantsOf,
} from '../support/pictures.js';
import { hitsOf, panel, strayPixels, upright } from '../support/rays.js';
import { DARKNESS, FACING_QUAD, MATTE, QUAD, seededRandom } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const BACKGROUND = [0.1, 0.2, 0.3];
const CAMERA = { eye: [0.5, 0.4, 4], target: [0, 0, 0], orthoHeight: null };

/** Panels are unlit, and blended if their `color` has an alpha. Every scene has a texture, so that they share pipelines. */
function stage(panels, settings) {
  const { scene, view } = gpu.stage({ toneMap: 'none', background: BACKGROUND, camera: CAMERA, ...settings });
  const mesh = scene.createMesh(QUAD);
  const add = ({ matrix, color }, options) => {
    const alphaMode = color?.length === 4 ? 'blend' : 'opaque';
    const material = scene.createMaterial({ baseColor: color, alphaMode, unlit: true, doubleSided: true, ...options });
    return { node: scene.add({ mesh, matrix, material }), material };
  };
  const alphas = scene.createTexture(
    image(2, 2, (x, y) => [255, 0, 0, [255, 153, 51, 0][x + 2 * y]]),
    { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'none' },
  );
  scene.createMaterial({ baseColorTexture: alphas });
  return { scene, view, mesh, add, alphas, nodes: panels.map((each) => add(each).node) };
}

function over(behind, [red, green, blue, alpha = 1]) {
  return [red, green, blue].map((value, i) => value * alpha + behind[i] * (1 - alpha));
}

function sorted(panels) {
  return (ray) => hitsOf(panels, ray).reduceRight((behind, hit) => over(behind, hit.panel.color), BACKGROUND);
}

async function expectSorted(view, panels, settings) {
  const picture = await gpu.shoot(view, settings);
  expect(strayPixels(picture, view.camera, sorted(panels), { margin: 0.1 })).toEqual([]);
  return picture;
}

/** Tilted so that they cut through each other. */
function tangle(count, seed = 1) {
  const random = seededRandom(seed);
  const spread = (size) => (random() - 0.5) * size;
  return Array.from({ length: count }, () =>
    panel([spread(1), spread(1), spread(1)], [1.2, spread(0.5), spread(2)], [spread(0.5), 1, spread(2)], {
      color: [random(), random(), random(), 0.15 + random() * 0.6],
    }),
  );
}

describe('blending', () => {
  test.each(Object.keys(MODES))(
    'eight layers that cut each other, and what is opaque, are sorted: %s',
    async (mode) => {
      const panels = [...tangle(8), upright([1, 0, 0], 0.6, 2, { color: [1, 1, 0] })];
      const { view } = stage(panels, MODES[mode]);
      for (const camera of [CAMERA, { eye: [-3, 1, -2] }, { eye: [1, -1, 5], orthoHeight: 3 }]) {
        view.setCamera(camera);
        const culled = await expectSorted(view, panels, { cull: true });
        expect(countDifferent(await gpu.shoot(view), culled)).toBe(0);
        expect(countDifferent(await gpu.shoot(view, { cull: false }), culled)).toBe(0);
      }
    },
  );

  test.each([8, 20])('the order of adding %i layers changes nothing', async (count) => {
    const panels = tangle(count, 2);
    const first = await gpu.shoot(stage(panels).view);
    expect(new Set(new Uint32Array(first.data.slice().buffer)).size).toBeGreaterThan(50);
    for (const order of [panels.toReversed(), panels.map((_, i) => panels[(i * 3) % count])])
      expect(countDifferent(await gpu.shoot(stage(order).view), first)).toBe(0);
  });

  test.each(Object.keys(MODES))('coplanar layers all show, the later in front, also on a wall: %s', async (mode) => {
    const colors = [[1, 1, 1], ...tangle(8).map(({ color }) => color)];
    const panels = colors.map((color) => upright([0, 0, 0], 1.2, 1, { color }));
    const { view } = stage(panels, MODES[mode]);
    for (const orthoHeight of [null, 3]) {
      view.setCamera({ orthoHeight });
      await expectSorted(view, panels);
    }
  });

  test.each(COMPILING_RASTERS)('a decal of another size lies on its wall from any side: %s', async (raster) => {
    const panels = [
      upright([0, 0, 0], 3, 2, { color: [1, 1, 1] }),
      upright([0.2, 0.1, 0], 0.7, 0.5, { color: [1, 0, 0, 0.5] }),
    ];
    const { view } = stage(panels, { raster });
    const decal = (ray) => (hitsOf([panels[1]], ray)[0] ? [1, 0.5, 0.5] : sorted([panels[0]])(ray));
    for (const camera of [CAMERA, { eye: [3, 1, 1.5] }, { eye: [-2, 2, 3], orthoHeight: 3 }]) {
      view.setCamera(camera);
      expect(strayPixels(await gpu.shoot(view), view.camera, decal, { margin: 0.1 })).toEqual([]);
    }
  });

  test.each(COMPILING_RASTERS)('a large view is drawn in bands, without seams: %s', async (raster) => {
    // Each band has room for about 400,000 pixels.
    const panels = [...tangle(3), upright([1, 0, 0], 0.3, 2, { color: [1, 1, 0] })];
    const { view } = stage(panels, { width: 705, height: 1205, raster });
    for (let frame = 0; frame < 2; frame++) {
      const picture = await gpu.shoot(view);
      const thinned = image(141, 241, (x, y) => pixelAt(picture, x * 5 + 2, y * 5 + 2));
      expect(strayPixels(thinned, view.camera, sorted(panels))).toEqual([]);
      // One column in the middle has every row.
      const column = image(1, 1205, (_, y) => pixelAt(picture, 352, y));
      expect(strayPixels(column, view.camera, sorted(panels), { margin: 0.1 })).toEqual([]);
    }
  });

  test.each(COMPILING_RASTERS)('layers past the eighth still count, each a little: %s', async (raster) => {
    const { view, add } = stage([], { raster, width: 16, height: 16 });
    const panels = [];
    for (let i = 0; i < 24; i++) {
      panels.push(upright([0, 0, -i / 10], 2, 2, { color: i < 8 ? [1, 0, 0, 0.1] : [0, 1, 0.5, 0.1] }));
      add(panels[i]);
      // Where all the far ones are alike, their order cannot matter.
      const expected = panels.reduceRight((behind, { color }) => over(behind, color), BACKGROUND);
      expectColor(middleOf(await gpu.shoot(view)), expected.map(encode));
    }
  });

  test.each(COMPILING_RASTERS)('of more than eight coplanar layers the last eight show: %s', async (raster) => {
    const panels = tangle(12).map(({ color }) => upright([0, 0, 0], 1, 1, { color }));
    await expectSorted(stage(panels, { raster }).view, panels.slice(-8));
  });

  test('what is hidden behind a wall is culled, and shows in the frame in which the wall goes', async () => {
    const wall = upright([0, 0, 2], 3, 3, { color: [0, 1, 0] });
    const panels = tangle(4);
    const { scene, view, nodes } = stage([wall, ...panels]);
    const material = scene.createMaterial({ alphaMode: 'blend', baseColor: [1, 1, 1, 0.5] });
    const ball = scene.add({ mesh: scene.createMesh(sphere(0.5, 32)), material });
    for (let frame = 0; frame < 2; frame++) await expectSorted(view, [wall]);
    expect((await view.readStats()).triangles).toBeLessThan(20);
    nodes[0].remove();
    const revealed = await gpu.shoot(view, { lodError: 0 });
    expect((await view.readStats()).triangles).toBeGreaterThan(400);
    expect(countDifferent(await gpu.shoot(view, { cull: false }), revealed)).toBe(0);
    ball.remove();
    await expectSorted(view, panels);
  });

  test('alpha is right over a transparent background, for lit and unlit layers', async () => {
    const { scene, view, add } = stage([], { background: [0, 0, 0, 0], camera: FACING_QUAD, width: 32, height: 32 });
    scene.setLighting(DARKNESS);
    add(upright([0, 0.5, 0], 1, 0.5, { color: [1, 0, 0, 0.5] }));
    add(upright([0.5, 0, 1], 0.5, 1, { color: [0, 0, 0, 0.2] }), { unlit: false, emissive: [0, 0.5, 0] });
    const expected = [
      [255, 0, 0, 128],
      [encode(0.4 / 0.6), encode(0.1 / 0.6), 0, 153],
      [0, 0, 0, 0],
      [0, encode(0.5), 0, 51],
    ];
    for (const [i, color] of quadrantsOf(await gpu.shoot(view)).entries()) expectColor(color, expected[i]);
  });

  test.each(Object.keys(MODES))('a blended texture is opaque, sheer or absent as its alpha says: %s', async (mode) => {
    const { view, add, alphas } = stage([], { camera: FACING_QUAD, width: 32, height: 32, ...MODES[mode] });
    const [behind, before] = [
      [0, 0, 1, 0.5],
      [0, 1, 0, 0.25],
    ];
    add(upright([0, 0, 0], 1, 1, { color: [1, 1, 1, 1] }), { baseColorTexture: alphas });
    add(upright([0, 0, -1], 1, 1, { color: behind }));
    add(upright([0, 0, 1], 1, 1, { color: before }));
    const colors = quadrantsOf(await gpu.shoot(view));
    for (const [i, alpha] of [1, 0.6, 0.2, 0].entries())
      expectColor(colors[i], [behind, [1, 0, 0, alpha], before].reduce(over, BACKGROUND).map(encode));
  });

  test("a user's code sets alpha, in a material that is blended", async () => {
    const { view, add } = stage([upright([0, 0, -1], 1, 1, { color: [0, 0, 1, 0.5] })], {
      camera: FACING_QUAD,
      height: 96,
    });
    const surface = 'fn shade() { surface.alpha = (floor(fragment.uv.x * 2) + 2 * floor(fragment.uv.y * 2)) / 3; }';
    const { material } = add(upright([0, 0, 0], 1, 1, { color: [1, 0, 0, 1] }), { surface });
    const colors = quadrantsOf(await gpu.shoot(view));
    for (const [i, color] of colors.entries())
      expectColor(color, over(over(BACKGROUND, [0, 0, 1, 0.5]), [1, 0, 0, i / 3]).map(encode));
    material.update({ alphaMode: 'opaque' });
    expect(countPixels(await gpu.shoot(view), ([red, , blue]) => red === 255 && blue === 0)).toBe(96 * 96);
  });
});

describe('transmission', () => {
  const GLASS = { ...MATTE, unlit: false, transmission: 1, roughness: 0 };
  const WHITE_WALL = upright([0, 0, -3], 9, 9, { color: [1, 1, 1] });

  function glazed(panels, pane, options) {
    const parts = stage(panels, { camera: FACING_QUAD, width: 64, height: 64 });
    parts.scene.setLighting(DARKNESS);
    return { ...parts, pane: parts.add(pane, { ...GLASS, ...options }) };
  }

  test('a thin pane tints all that is behind it, other layers too, and bends nothing', async () => {
    const behind = [WHITE_WALL, upright([0.3, 0, -2], 0.4, 0.4, { color: [1, 0, 1, 0.5] })];
    const { view, pane } = glazed(behind, panel([0, 0, 0], [2, 0, 1], [0, 2, 0], { color: [1, 0.5, 0.25] }));
    for (const transmission of [1, 0.5]) {
      pane.material.update({ transmission });
      const tinted = (ray) => sorted(behind)(ray).map((value, i) => (value * transmission) / 2 ** i);
      expect(strayPixels(await gpu.shoot(view), view.camera, tinted)).toEqual([]);
    }
  });

  test.each([
    ['thick', { thickness: 0.5 }],
    ['rough', { roughness: 0.4 }],
  ])('%s glass shows the transparent things behind it', async (_, options) => {
    const behind = [WHITE_WALL, upright([0, 0, -2], 0.5, 0.5, { color: [1, 0, 1, 0.5] })];
    const { view } = glazed(behind, upright([0, 0, 0], 2, 2, { color: [1, 0.5, 0.25] }), options);
    const picture = await gpu.shoot(view);
    expectColor(middleOf(picture), [1, 0.25, 0.25].map(encode));
    expectColor(pixelAt(picture, 6, 32), [1, 0.5, 0.25].map(encode));
  });

  test("a volume absorbs by Beer's law, over a thickness that scales with its node", async () => {
    const attenuationColor = [0.8, 0.5, 0.2];
    const { view, pane } = glazed([WHITE_WALL], upright([0, 0, 0], 1), {
      thickness: 0.5,
      attenuationColor,
      attenuationDistance: 1,
    });
    for (const scale of [1, 2, 4]) {
      pane.node.setTransform({ scale });
      const expected = attenuationColor.map((value) => encode(value ** (scale / 2)));
      expectColor(middleOf(await gpu.shoot(view)), expected);
    }
  });

  test("a volume bends rays by Snell's law, and blue more than red with dispersion", async () => {
    const turned = panel([0, 0, 0], [Math.SQRT2, 0, Math.SQRT2], [0, 2, 0]);
    // Its matrix scales lengths by the cube root of 4.
    const options = { thickness: 1 / Math.cbrt(4), ior: 1.5 };
    const { view, pane } = glazed([upright([5, 0, -3], 5, 5, { color: [1, 1, 1] })], turned, options);
    // Where the wall's edge shows, from how much of a row it fills. A ray turns towards the normal, and so towards +X.
    const edges = async () => {
      const picture = await gpu.shoot(view, { background: [0, 0, 0] });
      const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4 * Math.sign(value);
      const row = Array.from({ length: 64 }, (_, x) => pixelAt(picture, x, 32));
      return [0, 1, 2].map((i) => 1 - row.reduce((sum, color) => sum + linear(color[i]), 0) / 32);
    };
    const edgeFor = (ior) => -Math.sin(Math.PI / 4 - Math.asin(Math.SQRT1_2 / ior));
    for (const edge of await edges()) expect(edge).toBeCloseTo(edgeFor(1.5), 2);
    // KHR_materials_dispersion spreads the index by (ior - 1) / 40 for each unit.
    pane.material.update({ dispersion: 16 });
    for (const [i, edge] of (await edges()).entries()) expect(edge).toBeCloseTo(edgeFor(1.3 + 0.2 * i), 2);
  });
});

test.skipIf(TOO_SLOW)('layers and shadows span several chunks of instances', async () => {
  const { scene, view, mesh, add } = stage([], { width: 32, height: 32, camera: FACING_QUAD, shadows: true });
  scene.setLighting({ ...DARKNESS, sunDirection: [0, 1, 1], sunColor: Array(3).fill(Math.SQRT2) });
  // Each chunk has half of a wall, a caster out of view that shades a quarter of the other's, and two layers.
  const colors = tangle(4).map(({ color }) => [...color.slice(0, 3), 0.4]);
  const fill = (chunk) => {
    add(upright([chunk - 0.5, 0, 0], 0.5, 1), { ...MATTE, unlit: false });
    add(upright([0.5 - chunk, 10.5 - chunk, 10], 0.5));
    for (const i of [chunk, chunk + 2]) add(upright([0, 0, 2.3 + i / 10], 1, 1, { color: colors[i] }));
  };
  fill(0);
  scene.addInstances({ mesh, count: 2 ** 21, position: [0, -40, 0] });
  fill(1);
  const expectRight = async (settings) => {
    const found = quadrantsOf(await gpu.shoot(view, settings));
    for (const [i, lit] of [1, 0, 0, 1].entries())
      expectColor(found[i], colors.reduce(over, [lit, lit, lit]).map(encode));
  };
  await expectRight({ raster: 'hardware' });
  view.setCamera({ orthoHeight: null, fov: 37 });
  await expectRight({ raster: 'compute' });
});
