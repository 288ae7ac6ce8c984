// Light from an image, the sky behind the scene, and bloom.
import { describe, expect, test } from 'vitest';
import { sphere } from '../../dist/node/index.js';
import { useFolder } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { floatTarget, panorama, readLight } from '../support/light.js';
import { countDifferent, countPixels, encode, expectColor, middleOf, pixelAt } from '../support/pictures.js';
import { FACING_QUAD, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true, splitPixels: 0 });
const write = useFolder();
const BLACK = [0, 0, 0];
const code = (expected) => expect.objectContaining({ code: expected });

/** The middle of the image is +X, a quarter further right +Z, and the top +Y. */
function directionOf(x, y, width, height) {
  const [around, down] = [((x + 0.5) / width - 0.5) * 2 * Math.PI, ((y + 0.5) / height) * Math.PI];
  return [Math.cos(around) * Math.sin(down), Math.cos(down), Math.sin(around) * Math.sin(down)];
}

const colorOf = (direction) => direction.map((value) => 0.5 + value / 2 / Math.hypot(...direction));
const COMPASS = panorama(128, 64, (x, y) => colorOf(directionOf(x, y, 128, 64)));
const even = (light) => panorama(1, 1, () => light);

/** A ball of radius 1 that fills the view, lit by an image alone. `shoot` gives the picture's light. */
function stage(image, material, { size = 32, ...settings } = {}) {
  const target = floatTarget(gpu, size);
  const { scene, view } = gpu.stage({ target, toneMap: 'none', lodError: 0, camera: FACING_QUAD, ...settings });
  const environment = image ? scene.createEnvironment(image) : 'studio';
  scene.setLighting({ environment, sunColor: BLACK });
  const ball = scene.add({ mesh: scene.createMesh(sphere(1, 64)), material: scene.createMaterial(material) });
  const shoot = async () => {
    await gpu.renderer.render(view);
    return readLight(gpu, target);
  };
  return { scene, view, environment, ball, shoot };
}

/** Each pixel well within the ball, and its normal. */
function pixelsOfBall(picture) {
  const size = picture.width;
  return Array.from({ length: size * size }, (_, i) => [i % size, Math.floor(i / size)]).flatMap(([x, y]) => {
    const [right, up] = [((x + 0.5) / size) * 2 - 1, 1 - ((y + 0.5) / size) * 2];
    const normal = [right, up, Math.sqrt(1 - right * right - up * up)];
    return normal[2] > 0.3 ? [{ normal, light: pixelAt(picture, x, y) }] : [];
  });
}

const MIRROR = { metallic: 1, roughness: 0 };

test('the sky and a mirror show each direction of the image, as it is turned and scaled', async () => {
  const { scene, view, shoot } = stage(COMPASS, MIRROR, { background: 'environment' });
  for (const [environmentRotation, environmentIntensity, unturn] of [
    [0, 1, (direction) => direction],
    // Counter-clockwise from above, as any rotation about +Y: what was at +X goes to -Z.
    [90, 3, ([x, y, z]) => [-z, y, x]],
  ]) {
    scene.setLighting({ environmentRotation, environmentIntensity });
    const expectFrom = (light, direction) => {
      const expected = colorOf(unturn(direction)).map((value) => value * environmentIntensity);
      expectColor(light, expected, 0.015 * environmentIntensity);
    };
    view.setCamera(FACING_QUAD);
    for (const { normal, light } of pixelsOfBall(await shoot())) {
      const [x, y, z] = normal;
      expectFrom(light, [2 * z * x, 2 * z * y, 2 * z * z - 1]);
    }
    for (const axis of [0, 1, 2]) {
      for (const side of [-2, 2]) {
        const eye = [0, 0, 0].with(axis, side);
        view.setCamera({ eye, target: eye.map((value) => value * 2), orthoHeight: null, fov: 5 });
        expectFrom(middleOf(await shoot()), eye);
      }
    }
    view.setCamera({ eye: [0, 0, -2], target: [0, 0, -3], fov: 90 });
    expectFrom(pixelAt(await shoot(), 31, 0), [31 / 32, 31 / 32, -1]);
  }
});

test.each([
  ['low', 170, 56],
  ['on the seam', 0, 40],
  ['high', 200, 14],
  ['overhead', 77, 0],
])('one texel as bright as the sun, %s, lights a matt ball by its cosine', async (_, column, row) => {
  const [width, height] = [256, 128];
  const solidAngle =
    ((Math.cos((row / height) * Math.PI) - Math.cos(((row + 1) / height) * Math.PI)) * 2 * Math.PI) / width;
  const sun = [1, 0.5, 0.25].map((share) => (share * Math.PI) / solidAngle);
  const image = panorama(width, height, (x, y) => (x === column && y === row ? sun : BLACK));
  const towards = directionOf(column, row, width, height);
  const { shoot } = stage(image, { specular: 0 });
  const errors = pixelsOfBall(await shoot()).map(({ normal, light }) => {
    const cosine = normal.reduce((sum, value, axis) => sum + value * towards[axis], 0);
    return Math.max(...[1, 2, 4].map((factor, i) => Math.abs(light[i] * factor - Math.max(cosine, 0))));
  });
  // The most is at the terminator, whose corner the cube's texels round off.
  expect(Math.max(...errors)).toBeLessThan(0.04);
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.01);
});

test.each([40, 14, 2])(
  'a glossy ball spreads the light of a sun in row %i, and neither gains nor loses any',
  async (row) => {
    const image = panorama(256, 128, (x, y) => (x === 190 && y === row ? [1e3, 1e3, 1e3] : BLACK));
    const power = 1e3 * Math.sin(((row + 0.5) / 128) * Math.PI) * (Math.PI / 128) ** 2;
    const { scene, ball, shoot } = stage(image, MIRROR, { size: 96 });
    for (const roughness of [0.15, 0.25, 0.38]) {
      ball.setMaterial(scene.createMaterial({ ...MIRROR, roughness }));
      // Each pixel of a mirror ball stands for the same solid angle: four times its area.
      const sum = (await shoot()).data.reduce((total, light, i) => (i % 4 === 0 ? total + light : total), 0);
      expect(Math.abs((sum * 4 * (2 / 96) ** 2) / power - 1), `at roughness ${roughness}`).toBeLessThan(0.15);
    }
  },
);

test('a sun brighter than a half float leaves the dim sky around it its value', async () => {
  const image = panorama(64, 32, (x, y) => (x === 48 && y === 8 ? [1e7, 1e7, 1e7] : [0.02, 0.01, 0.005]));
  const { view, shoot } = stage(image, MIRROR, { background: 'environment' });
  expectColor(pixelAt(await shoot(), 0, 0), [0.02, 0.01, 0.005], 0.0002);
  view.setCamera({ eye: [0, 0, -3] });
  const picture = await shoot();
  expectColor(middleOf(picture), [0.02, 0.01, 0.005], 0.0002);
  expect(picture.data.every(Number.isFinite)).toBe(true);
});

describe('a file', () => {
  const HEADER = '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n';
  const hdr = (...bytes) => Buffer.concat([Buffer.from(HEADER), Buffer.from(bytes)]);

  test('is read with its top row up and its light unclipped', async () => {
    const { scene, shoot } = stage(undefined, MIRROR);
    const environment = await scene.loadEnvironment(write('sky.hdr', hdr(200, 0, 0, 136, 0, 0, 128, 128)));
    scene.setLighting({ environment });
    const picture = await shoot();
    expectColor(pixelAt(picture, 16, 4), [200, 0, 0], 1);
    expectColor(pixelAt(picture, 16, 27), [0, 0, 0.5], 0.01);
  });

  test('that is missing, broken or cancelled is refused by name, and leaves nothing', async () => {
    const { scene } = gpu.stage();
    const { gpuObjects } = gpu.renderer.stats;
    for (const [name, content, expected, message] of [
      ['missing.hdr', undefined, 'unreadable-file', /missing\.hdr: there is no such file/],
      ['text.hdr', 'no picture', 'invalid-file', /text\.hdr: .*neither/],
      ['empty.exr', '', 'invalid-file', /empty\.exr: .*neither/],
      ['cut.hdr', hdr(1, 2, 3, 128, 4), 'invalid-file', /cut\.hdr: .*truncated/],
    ]) {
      const error = { code: expected, message: expect.stringMatching(message) };
      await expect(scene.loadEnvironment(write(name, content))).rejects.toMatchObject(error);
    }
    const good = hdr(1, 2, 3, 128, 4, 5, 6, 128);
    await expect(scene.loadEnvironment(good, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
    expect(gpu.renderer.stats.gpuObjects).toBeLessThanOrEqual(gpuObjects);
    const loading = scene.loadEnvironment(good);
    scene.dispose();
    await expect(loading).rejects.toEqual(code('disposed'));
  });
});

test('what is not light, or not of this scene, is refused and changes nothing', () => {
  const { scene } = gpu.stage();
  const { lighting } = scene;
  const images = [undefined, { ...COMPASS, width: 0 }, { ...COMPASS, height: 3 }];
  for (const value of [-1, Number.NaN, 1e39]) images.push(even([1, value, 1]));
  for (const image of images) expect(() => scene.createEnvironment(image)).toThrow(code('invalid-argument'));
  const foreign = gpu.stage().scene.createEnvironment(even([1, 1, 1]));
  for (const environment of [foreign, 'sunset', null, {}])
    expect(() => scene.setLighting({ environment })).toThrow(code('invalid-argument'));
  expect(scene.lighting).toBe(lighting);
});

test('an environment outlives an aborted first frame and its handle, until it is replaced', async () => {
  const { renderer } = gpu;
  const { scene, view, environment, shoot } = stage(even([2, 1, 0.5]), MIRROR);
  renderer.beginFrame(renderer.device.createCommandEncoder());
  renderer.paint(view);
  renderer.abortFrame();
  environment.dispose();
  scene.setLighting({ environmentRotation: 10 });
  expectColor(middleOf(await shoot()), [2, 1, 0.5], 0.01);
  expect(() => scene.setLighting({ environment })).toThrow(code('disposed'));

  await renderer.finished();
  const { gpuBytes } = renderer.stats;
  const next = scene.createEnvironment(even([0, 3, 0]));
  scene.setLighting({ environment: next });
  expectColor(middleOf(await shoot()), [0, 3, 0], 0.01);
  await renderer.finished();
  expect(renderer.stats.gpuBytes).toBeLessThan(gpuBytes + 2 ** 20);

  scene.setLighting({ environment: scene.createEnvironment(even([0, 0, 3])) });
  await shoot();
  await renderer.finished();
  expect(renderer.stats.gpuBytes, 'while the handle of the last lives').toBeGreaterThan(gpuBytes + 2 ** 20);
});

describe('bloom', () => {
  /** A square of 4 by 4 pixels in the middle of 64 by 64. */
  function lamp(light, settings) {
    const { scene, view } = gpu.stage({ width: 64, height: 64, toneMap: 'none', camera: FACING_QUAD, ...settings });
    scene.setLighting({ environment: 'studio', sunColor: BLACK, environmentIntensity: 0 });
    scene.add({ mesh: scene.createMesh(QUAD), material: scene.createMaterial({ emissive: light }), scale: 1 / 16 });
    return view;
  }

  test('leaves alone light that can be shown, and at 0 all light', async () => {
    const dim = lamp([1, 0.5, 0]);
    expect(countDifferent(await gpu.shoot(dim), await gpu.shoot(dim, { bloom: 1 }))).toBe(0);
    expect(countPixels(await gpu.shoot(dim, { exposure: 20 }))).toBeGreaterThan(200);
    expect(countPixels(await gpu.shoot(dim, { bloom: 0 }))).toBe(16);
  });

  test('spreads its share of the excess evenly around, fading with distance', async () => {
    const target = floatTarget(gpu, 64);
    await gpu.renderer.render(lamp([61, 0, 0], { target, bloom: 0.1, background: BLACK }));
    const picture = await readLight(gpu, target);
    const sum = picture.data.reduce((total, light, i) => (i % 4 === 0 ? total + light : total), 0);
    expect((sum / 16 - 61) / 60).toBeCloseTo(0.1, 2);
    const red = (x, y) => pixelAt(picture, x, y)[0];
    for (let x = 35; x < 50; x++) {
      expect(red(x, 32)).toBeLessThan(red(x - 1, 32));
      for (const other of [red(63 - x, 32), red(32, x)]) expect(other / red(x, 32)).toBeCloseTo(1, 1);
    }
  });

  test('over a transparent background has the alpha that gives the same glow over black', async () => {
    const view = lamp([30, 12, 3], { bloom: 0.3, toneMap: 'neutral' });
    const [clear, opaque] = [await gpu.shoot(view), await gpu.shoot(view, { background: BLACK })];
    expect([middleOf(clear)[3], pixelAt(clear, 0, 0)[3]]).toEqual([255, 0]);
    expect(countPixels(clear, ([, , , alpha]) => alpha > 10 && alpha < 245)).toBeGreaterThan(100);
    const decode = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
    for (let x = 34; x < 40; x++) {
      const [red, green, , alpha] = pixelAt(clear, x, 32);
      const overBlack = [red, green].map((byte) => encode((decode(byte) * alpha) / 255));
      expectColor(pixelAt(opaque, x, 32), overBlack, 2);
    }
  });

  test('works in a view of any size', async () => {
    const view = lamp([9, 9, 9], { bloom: 0.5, camera: { ...FACING_QUAD, orthoHeight: 0.001 } });
    for (const [width, height] of [
      [1, 1],
      [37, 3],
      [35, 131],
    ]) {
      view.setTarget({ width, height });
      expect(countPixels(await gpu.shoot(view), ([red]) => red === 255)).toBe(width * height);
    }
  });
});
