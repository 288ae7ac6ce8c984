// Khronos's material extensions, and that no material makes or loses light.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { NO_EFFECTS, sphere } from '../../dist/node/index.js';
import { useRenderer } from '../support/gpu.js';
import { floatTarget, panorama, readLight, scatteringGain } from '../support/light.js';
import { expectColor, image, middleOf, pixelAt } from '../support/pictures.js';
import { FACING_QUAD, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true, splitPixels: 0 });
const SIZE = 32;
const [BLACK, WHITE] = [0, 1].map((value) => [value, value, value]);
const EVEN = { sunColor: BLACK, environmentIntensity: 1 };
const DARK = { sunColor: BLACK, environmentIntensity: 0 };
const sunFrom = (...sunDirection) => ({ ...DARK, sunColor: WHITE, sunDirection });
const OVERHEAD = sunFrom(0, 0, 1);
const grey = (value) => [value, value, value];

let scene;
let meshes;
const solid = (...color) =>
  scene.createTexture(
    image(1, 1, () => color),
    { colorSpace: 'linear' },
  );

beforeAll(() => {
  scene = gpu.renderer.createScene();
  scene.setLighting({ environment: scene.createEnvironment(panorama(8, 4, () => WHITE)) });
  meshes = { quad: scene.createMesh(QUAD), ball: scene.createMesh(sphere(1, 48)) };
  // A material with every feature, so that all tests share their pipelines.
  const all = { ior: 2, clearcoat: 1, sheenColor: WHITE, transmission: 1, iridescence: 1, anisotropy: 1 };
  scene.createMaterial({ ...all, normalTexture: solid(128, 128, 255) });
});

/** Gives a function that draws one object in a material, and returns the picture's light. */
function stage({ mesh = meshes.quad, transform, ...settings } = {}) {
  const target = floatTarget(gpu, SIZE);
  const options = { scene, target, ...NO_EFFECTS, toneMap: 'none', lodError: 0, camera: FACING_QUAD, ...settings };
  const view = gpu.renderer.createView(options);
  onTestFinished(() => view.dispose());
  return async (lighting, material) => {
    scene.setLighting(lighting);
    const node = scene.add({ mesh, material: scene.createMaterial(material), ...transform });
    await (settings.refine ? view.refine() : gpu.renderer.render(view));
    node.remove();
    return readLight(gpu, target);
  };
}

const shade = async (lighting, material, options) => middleOf(await stage(options)(lighting, material)).slice(0, 3);

/** Within a share of each value, or what the table of albedos can resolve. */
function expectLight(actual, expected, share = 0.02) {
  for (const [i, value] of expected.entries()) expectColor([actual[i]], [value], Math.max(value * share, 0.002));
}

const FINISHES = {
  paint: () => ({}),
  metal: () => ({ metallic: 1 }),
  'half metal': () => ({ metallic: 0.5 }),
  'a high index': () => ({ ior: 2.4 }),
  clearcoat: (roughness) => ({ clearcoat: 1, clearcoatRoughness: roughness }),
  sheen: (roughness) => ({ sheenColor: WHITE, sheenRoughness: roughness }),
  'brushed metal': () => ({ metallic: 1, anisotropy: 0.8 }),
  'thin glass': () => ({ transmission: 1 }),
  'solid glass': () => ({ transmission: 1, thickness: 1, dispersion: 1 }),
  'all layers': (roughness) => ({ clearcoat: 1, sheenColor: WHITE, sheenRoughness: roughness, transmission: 0.5 }),
};

describe.each(Object.entries(FINISHES))('a white ball of %s', (_, finish) => {
  test.each([
    ['live', {}],
    ['refined', { antialias: true, refine: 4 }],
  ])('cannot be seen in a white furnace, %s', async (_, settings) => {
    const draw = stage({ mesh: meshes.ball, background: 'environment', ...settings });
    for (const roughness of [0, 0.25, 0.5, 0.75, 1]) {
      const { data } = await draw(EVEN, { roughness, ...finish(roughness) });
      const worst = Math.max(...data.map((light) => Math.abs(light - 1)));
      expect(worst, `at roughness ${roughness}`).toBeLessThan(0.01);
    }
  });

  test('reflects no more of the sun than it receives and, if opaque, hardly less', async () => {
    const STEPS = 12;
    const draw = stage({ mesh: meshes.ball });
    for (const roughness of [0.5, 1]) {
      const material = { roughness, ...finish(roughness) };
      // Moving the sun around the ball is as good as moving the eye. It receives pi on each unit of its disc.
      let share = 0;
      for (let step = 0; step < STEPS; step++) {
        const [angle, around] = [((step + 0.5) / STEPS) * Math.PI, step * 2.4];
        const across = Math.sin(angle);
        const sun = sunFrom(across * Math.cos(around), across * Math.sin(around), Math.cos(angle));
        const { data } = await draw(sun, material);
        const intensity = data.reduce((sum, light, i) => (i % 4 === 1 ? sum + light : sum), 0) * (2 / SIZE) ** 2;
        share += (intensity * 2 * Math.PI * across * (Math.PI / STEPS)) / Math.PI ** 2;
      }
      expect(share, `at roughness ${roughness}`).toBeLessThan(1.02);
      if (!material.transmission) expect(share, `at roughness ${roughness}`).toBeGreaterThan(0.9);
    }
  });
});

const BLACK_GLOSS = { baseColor: BLACK, roughness: 0 };
/** It reflects nothing, so that a layer above shows alone. */
const VOID = { baseColor: BLACK, specular: 0 };

test.each([
  [{}, grey(0.04)],
  [{ ior: 1 }, BLACK],
  [{ ior: 3 }, grey(0.25)],
  [{ ior: 0 }, WHITE],
  [{ ior: 3, specular: 0.5 }, grey(0.125)],
  [{ ior: 3, specularColor: [0.5, 2, 8] }, [0.125, 0.5, 1]],
  [{ ior: 3, specularColor: [1, 0, 0], baseColor: WHITE }, [1, 0.75, 0.75]],
  [{ specular: 0, metallic: 1, baseColor: [0.9, 0.5, 0.1] }, [0.9, 0.5, 0.1]],
  [{ ...VOID, clearcoat: 0.5 }, grey(0.02)],
  [{ ...VOID, clearcoat: 1, emissive: [10, 0, 0] }, [9.64, 0.04, 0.04]],
  [{ specularGlossiness: [0.6, 0.3, 0.1, 1], metallic: 1, roughness: 1 }, [0.6, 0.3, 0.1]],
  [{ specularGlossiness: [0.6, 0.3, 0.1, 1], baseColor: [0, 0.5, 1] }, [0.6, 0.5, 0.5]],
])('head on, black gloss with %j reflects %j', async (material, expected) => {
  expectLight(await shade(EVEN, { ...BLACK_GLOSS, ...material }), expected, 0.01);
});

test('glossiness is the opposite of roughness', async () => {
  const color = [0.9, 0.5, 0.1];
  const metal = await shade(OVERHEAD, { baseColor: color, metallic: 1, roughness: 0.4 });
  expect(metal[0]).toBeGreaterThan(5);
  expectLight(await shade(OVERHEAD, { baseColor: BLACK, specularGlossiness: [...color, 0.6] }), metal);
});

test("a clearcoat's highlight has its own roughness and its own normal", async () => {
  const coat = { ...VOID, clearcoat: 1, clearcoatRoughness: 0.3 };
  const peak = 0.04 / (4 * 0.3 ** 4);
  expectLight(await shade(OVERHEAD, coat), [peak]);
  // Tilted by 30 degrees towards +X.
  const tilt = solid(191, 128, 238);
  expectLight(await shade(OVERHEAD, { ...coat, normalTexture: tilt }), [peak]);
  const tilted = { ...coat, clearcoatNormalTexture: tilt };
  expect((await shade(OVERHEAD, tilted))[0]).toBeLessThan(peak / 100);
  expect((await shade(sunFrom(Math.sqrt(3), 0, 1), tilted))[0]).toBeGreaterThan(peak);
  expectLight(await shade(OVERHEAD, { ...tilted, clearcoatNormalScale: 0 }), [peak]);
});

test('sheen follows the Charlie distribution, and darkens what is under it', async () => {
  const cloth = { ...VOID, sheenColor: [1, 0.5, 0], sheenRoughness: 0.8 };
  expectLight(await shade(OVERHEAD, cloth), BLACK);
  const [angle, sharpness] = [1.2, 1 / 0.8 ** 2];
  const light = (((2 + sharpness) * Math.sin(angle / 2) ** sharpness) / 8) * Math.cos(angle);
  expectLight(await shade(sunFrom(Math.sin(angle), 0, Math.cos(angle)), cloth), [light, light / 2, 0]);
  const [albedo] = await shade(EVEN, cloth);
  expect(albedo).toBeGreaterThan(0.05);
  expectLight(await shade(EVEN, { ...cloth, baseColor: WHITE }), [1, 1 - albedo / 2, 1 - albedo], 0.005);
});

test('anisotropy stretches the highlight along the tangent, turned counter-clockwise', async () => {
  const brushed = { metallic: 1, roughness: 0.3, anisotropy: 0.6 };
  const across = 0.3 ** 2;
  const along = across + (1 - across) * 0.6 ** 2;
  const [peak] = await shade(OVERHEAD, brushed);
  // What scatters more than once adds to the one bounce that the specification has.
  expectLight([peak], [scatteringGain(1, Math.sqrt((along + across) / 2)) / (4 * along * across)]);
  const angle = 0.4;
  const falloff = (alpha) =>
    (2 * Math.cos(angle)) /
    ((Math.sin(angle / 2) / alpha) ** 2 + Math.cos(angle / 2) ** 2) ** 2 /
    (Math.cos(angle) + Math.hypot(alpha * Math.sin(angle), Math.cos(angle)));
  for (const anisotropyRotation of [0, 0.7]) {
    const from = (turn) => sunFrom(Math.cos(turn), Math.sin(turn), 1 / Math.tan(angle));
    const material = { ...brushed, anisotropyRotation };
    expectLight(await shade(from(anisotropyRotation), material), [peak * falloff(along)]);
    expectLight(await shade(from(anisotropyRotation + Math.PI / 2), material), [peak * falloff(across)]);
  }
});

test('a film a quarter of a wave thick cancels green, and one of half a wave or none does not', async () => {
  const film = (waves, iridescence = 1) => {
    const iridescenceThickness = [0, (550 * waves) / 1.5];
    return shade(EVEN, { ...BLACK_GLOSS, ior: 2.25, iridescence, iridescenceIor: 1.5, iridescenceThickness });
  };
  const bare = (1.25 / 3.25) ** 2;
  expectLight(await film(0), grey(bare), 0.03);
  expect((await film(0.25))[1]).toBeLessThan(bare / 20);
  expectLight([(await film(0.25, 0.5))[1]], [bare / 2], 0.05);
  const [red, green, blue] = await film(0.5);
  expectLight([green], [bare], 0.05);
  expect(Math.max(red, blue)).toBeLessThan(green);
});

describe('glass', () => {
  const GLASS = { transmission: 1, roughness: 0 };
  const LIT_FROM_BEHIND = { background: WHITE };

  test('tints what passes, less what it reflects, and a metal passes nothing', async () => {
    const through = (material) => shade(DARK, { ...GLASS, ...material }, LIT_FROM_BEHIND);
    expectLight(await through({ baseColor: [1, 0.5, 0] }), [0.96, 0.48, 0]);
    expectLight(await through({ transmission: 0.25 }), grey(0.24));
    expectLight(await through({ metallic: 1 }), BLACK);
  });

  test("absorbs by Beer's law, over a thickness that scales with the object", async () => {
    const material = { ...GLASS, thickness: 1, attenuationColor: [1, 0.5, 0], attenuationDistance: 2 };
    for (const scale of [2, 4]) {
      const light = await shade(DARK, material, { ...LIT_FROM_BEHIND, transform: { scale } });
      expectLight(light, [0.96, 0.96 * 0.5 ** (scale / 2), 0]);
    }
    expectLight(await shade(DARK, { ...material, thickness: 0 }, LIT_FROM_BEHIND), grey(0.96));
  });

  /** A row of the picture, through a pane at 45 degrees, of a wall that is white where x is above 0. */
  async function edgeThrough(material) {
    const wall = scene.add({
      mesh: meshes.quad,
      material: scene.createMaterial({ unlit: true }),
      position: [9, 0, -9],
      scale: 9,
    });
    const rotation = [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)];
    const picture = await stage({ background: BLACK, transform: { rotation, scale: 2 } })(DARK, {
      ...GLASS,
      specular: 0,
      ...material,
    });
    wall.remove();
    return Array.from({ length: SIZE }, (_, x) => pixelAt(picture, x, SIZE / 2));
  }
  const edgeOf = (row, channel) => 1 - (row.reduce((sum, pixel) => sum + pixel[channel], 0) * 2) / SIZE;
  const bent = (ior) => Math.sin(Math.PI / 4 - Math.asin(Math.SQRT1_2 / ior));

  test("bends by Snell's law if it has a volume, and blue most", async () => {
    expect(edgeOf(await edgeThrough({}), 1)).toBeCloseTo(0, 2);
    expect(edgeOf(await edgeThrough({ thickness: 0.5 }), 1)).toBeCloseTo(bent(1.5), 2);
    const row = await edgeThrough({ thickness: 0.5, ior: 2, dispersion: 10 });
    for (const [channel, ior] of [1.75, 2, 2.25].entries()) expect(edgeOf(row, channel)).toBeCloseTo(bent(ior), 2);
  });

  test('blurs by its roughness, unless its index is 1', async () => {
    const blurred = async (material) => (await edgeThrough(material)).filter(([red]) => red > 0.1 && red < 0.9).length;
    expect(await blurred({})).toBe(0);
    expect(await blurred({ roughness: 1, ior: 1 })).toBe(0);
    expect(await blurred({ roughness: 0.5 })).toBeGreaterThan(0);
    expect(await blurred({ roughness: 1 })).toBeGreaterThan(await blurred({ roughness: 0.5 }));
  });
});

/** Each channel of this texel is different, so that reading the wrong one shows. */
const TEXEL = [51, 102, 153, 204];
const [R, G, B, A] = TEXEL.map((byte) => byte / 255);
const CLOTH = { sheenColor: WHITE, sheenRoughness: 1 };
const COAT = { clearcoat: 1, clearcoatRoughness: 1 };
const FILM = { ...BLACK_GLOSS, iridescence: 1, iridescenceIor: 2 };

test.each([
  ['specularTexture', { ior: 3 }, { specular: A }],
  ['specularColorTexture', { ior: 3 }, { specularColor: [R, G, B] }],
  ['clearcoatTexture', COAT, { clearcoat: R }],
  ['clearcoatRoughnessTexture', COAT, { clearcoatRoughness: G }],
  ['sheenColorTexture', CLOTH, { sheenColor: [R, G, B] }],
  ['sheenRoughnessTexture', CLOTH, { sheenRoughness: A }],
  ['transmissionTexture', { transmission: 1 }, { transmission: R }],
  [
    'thicknessTexture',
    { transmission: 1, thickness: 1, attenuationColor: grey(0.2), attenuationDistance: 1 },
    { thickness: G },
  ],
  ['iridescenceTexture', FILM, { iridescence: R }],
  ['iridescenceThicknessTexture', FILM, { iridescenceThickness: [0, 100 + 300 * G] }],
  [
    'anisotropyTexture',
    { metallic: 1, roughness: 0.3, anisotropy: 1, anisotropyRotation: 0.5 },
    { anisotropy: B, anisotropyRotation: 0.5 + Math.atan2(G - 0.5, R - 0.5) },
  ],
  ['specularGlossinessTexture', { specularGlossiness: [1, 1, 1, 0.8] }, { specularGlossiness: [R, G, B, 0.8 * A] }],
])('%s scales its factor by the channel that the specification names', async (slot, base, factors) => {
  const draw = stage({ background: [0.2, 0.5, 1] });
  const lighting = { ...sunFrom(0.4, 0.2, 1), environmentIntensity: 0.5 };
  const lightOf = async (more) => middleOf(await draw(lighting, { baseColor: grey(0.2), ...base, ...more }));
  const [plain, expected] = [await lightOf(), await lightOf(factors)];
  expect(Math.max(...plain.map((light, i) => Math.abs(light - expected[i])))).toBeGreaterThan(0.006);
  expectLight(await lightOf({ [slot]: solid(...TEXEL) }), expected, 0.003);
});
