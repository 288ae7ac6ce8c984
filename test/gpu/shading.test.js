import { describe, expect, test } from 'vitest';
import { RASTERS, useRenderer } from '../support/gpu.js';
import { ggxAlbedo, scatteringGain } from '../support/light.js';
import {
  BLUE,
  countPixels,
  EMPTY,
  encode,
  expectColor,
  GREEN,
  image,
  middleOf,
  pixelAt,
  RED,
  WHITE,
} from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const BLACK = [0, 0, 0];
const DARK = { sunColor: BLACK, environment: { sky: BLACK, ground: BLACK } };
const SUN = { ...DARK, sunColor: [1, 1, 1], sunDirection: [0, 0, 1] };
const AMBIENT = { ...DARK, environment: { sky: [1, 1, 1], ground: [1, 1, 1] } };

/** `options` gets a function that makes a linear texture of one colour. */
async function shadeQuad(lighting, options, { mesh = QUAD, transform, ...settings } = {}) {
  const { scene, view } = gpu.stage({ width: 16, height: 16, toneMap: 'none', camera: FACING_QUAD, ...settings });
  const solid = (color, colorSpace = 'linear') =>
    scene.createTexture(
      image(1, 1, () => color),
      { colorSpace },
    );
  scene.setLighting(lighting);
  scene.add({ mesh: scene.createMesh(mesh), material: scene.createMaterial(options(solid)), ...transform });
  return middleOf(await gpu.shoot(view));
}

describe('the BRDF', () => {
  // Head on, D = 1 / (pi * alpha^2), V = 1 / 4 and F = F0. Paint gets what the specular lobe leaves.
  function headOn(base, metallic, roughness) {
    const [dielectric, metal] = [0.04, base].map((reflectance) => reflectance * scatteringGain(reflectance, roughness));
    const paint = base * (1 - dielectric * ggxAlbedo(roughness));
    return (1 - metallic) * paint + (dielectric * (1 - metallic) + metal * metallic) / (4 * roughness ** 4);
  }

  test.each([
    [0, 1],
    [0, 0.5],
    [1, 0.7],
    [0.5, 0.8],
  ])('matches glTF, with multiple scattering, at metallic %d and roughness %d', async (metallic, roughness) => {
    const baseColor = [0.1, 0.3, 0.6];
    const expected = baseColor.map((base) => encode(headOn(base, metallic, roughness)));
    expectColor(await shadeQuad(SUN, () => ({ baseColor, metallic, roughness })), expected);
    const textured = (solid) => ({
      baseColor,
      metallic: 1,
      roughness: 1,
      metallicRoughnessTexture: solid([0, roughness * 255, metallic * 255]),
    });
    expectColor(await shadeQuad(SUN, textured), expected, 2);
  });

  test.each([0, 1])('a white surface of metallic %d gives back all of a uniform light', async (metallic) => {
    expectColor(await shadeQuad(AMBIENT, () => ({ metallic }), { exposure: 0.5 }), [188, 188, 188]);
  });
});

test('emission, occlusion and base colour take their textures', async () => {
  const emitting = (solid) => ({ emissive: [1, 0.5, 0], emissiveTexture: solid([188, 188, 188], 'srgb') });
  expectColor(await shadeQuad(DARK, emitting), [188, encode(0.25), 0]);
  const occluded = (solid) => ({ occlusionTexture: solid([0, 255, 255]), occlusionStrength: 0.75 });
  expectColor(await shadeQuad(AMBIENT, occluded), [encode(0.25)]);
  const tinted = (solid) => ({ unlit: true, baseColor: [0.5, 1, 1], baseColorTexture: solid([255, 100, 0], 'srgb') });
  expectColor(await shadeQuad(DARK, tinted), [188, 100, 0]);
});

describe('a normal map', () => {
  const normals = [0, 1, 2, 3].flatMap(() => [0, 0, 1]);
  const meshes = {
    'flat normals': QUAD,
    normals: { ...QUAD, normals },
    tangents: { ...QUAD, normals, tangents: [0, 1, 2, 3].flatMap(() => [1, 0, 0, 1]) },
  };
  const bumpy = (solid) => ({
    baseColor: [0.5, 0.5, 0.5],
    roughness: 1,
    doubleSided: true,
    normalTexture: solid([204, 204, 196]),
  });

  test.each(Object.keys(meshes))('tilts right and up, with %s', async (name) => {
    const litFrom = async (sunDirection, transform) =>
      (await shadeQuad({ ...SUN, sunDirection }, bumpy, { mesh: meshes[name], transform }))[0];
    const facing = await litFrom([1, 1, 0.9]);
    expect(facing).toBeGreaterThan(180);
    expect(await litFrom([-1, -1, 0.9])).toBe(0);
    expectColor([await litFrom([-1, 1, 0.9], { scale: [-1, 1, 1] })], [facing]);
    // From behind, the whole normal is reversed.
    expectColor([await litFrom([1, -1, 0.9], { rotation: [0, 1, 0, 0] })], [facing]);
  });
});

test('normals stay square to a surface that is stretched', async () => {
  const slope = { ...QUAD, positions: [-1, -1, 1, 1, -1, 1, 1, 1, -1, -1, 1, -1] };
  const smooth = { ...slope, normals: [0, 1, 2, 3].flatMap(() => [0, 1, 1]) };
  const [transform, lighting] = [{ scale: [1, 1, 0.2] }, { ...SUN, sunDirection: [0, 1, 0.3] }];
  const expected = await shadeQuad(lighting, () => ({}), { mesh: slope, transform });
  expect(expected[0]).toBeGreaterThan(100);
  expectColor(await shadeQuad(lighting, () => ({}), { mesh: smooth, transform }), expected);
});

test('vertex colours are interpolated in linear light, with perspective', async () => {
  const mesh = {
    ...QUAD,
    positions: [-1, -1, 0, 3, -3, -6, 3, 3, -6, -1, 1, 0],
    colors: [1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0],
  };
  const color = await shadeQuad(DARK, () => ({ unlit: true }), {
    mesh,
    width: 15,
    height: 15,
    camera: { eye: [0, 0, 3] },
  });
  expectColor(color, [encode(0.75), 0, encode(0.25)]);
});

test.each([
  ['none', [0.5, 2, 0.1], [188, 255, 89]],
  ['neutral', [0.5, 0.3, 0.1], [0.46, 0.26, 0.06].map(encode)],
  ['neutral', [2.04, 2.04, 2.04], [encode(1 - 0.0576 / 1.48)]],
  ['aces', [0.6, 0.6, 0.6], [encode(1.024488 / 1.654761)]],
])('tone map %s of %j', async (toneMap, emissive, expected) => {
  expectColor(await shadeQuad(DARK, () => ({ emissive }), { toneMap }), expected);
});

describe.each(RASTERS)('alpha with raster %s', (raster) => {
  test('a mask cuts by texture, factor and vertex colour, and hides nothing through its holes', async () => {
    const { scene, view } = gpu.stage({ width: 64, height: 64, raster, camera: FACING_QUAD });
    const steps = scene.createTexture(
      image(4, 1, (x) => [255, 0, 0, [0, 100, 160, 255][x]]),
      { magFilter: 'nearest' },
    );
    const material = scene.createMaterial({ unlit: true, alphaMode: 'mask', baseColorTexture: steps });
    const mesh = scene.createMesh(QUAD);
    scene.add({ mesh, material });
    scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), position: [0, 0, -1], scale: 0.9 });
    const columns = async () => {
      const picture = await gpu.shoot(view);
      return [8, 24, 40, 56].map((x) => pixelAt(picture, x, 32));
    };
    expect(await columns()).toEqual([GREEN, GREEN, RED, RED]);
    material.update({ alphaCutoff: 0.3 });
    expect(await columns()).toEqual([GREEN, RED, RED, RED]);
    material.update({ baseColor: [1, 1, 1, 0.6] });
    expect(await columns()).toEqual([GREEN, GREEN, RED, RED]);
    mesh.update({ ...QUAD, colors: [0, 1, 2, 3].flatMap(() => [1, 1, 1, 0.6]) });
    expect(await columns()).toEqual([GREEN, GREEN, GREEN, RED]);
    material.update({ alphaMode: 'opaque' });
    expect(await columns()).toEqual([RED, RED, RED, RED]);
  });

  test('blending lets its share of the background through', async () => {
    const { scene, view } = gpu.stage({ width: 64, height: 64, raster, camera: FACING_QUAD, background: [0, 0, 1] });
    scene.add({
      mesh: scene.createMesh(QUAD),
      material: scene.createMaterial({ unlit: true, alphaMode: 'blend', baseColor: [1, 0, 0, 0.25] }),
    });
    const picture = await gpu.shoot(view);
    expectColor(middleOf(picture), [encode(0.25), 0, encode(0.75), 255]);
    expect(countPixels(picture, (pixel) => String(pixel) === String(middleOf(picture)))).toBe(64 ** 2);
    expectColor(middleOf(await gpu.shoot(view, { samples: 8 })), [encode(0.25), 0, encode(0.75), 255]);
  });
});

test('samples give an edge its coverage, as straight alpha over a transparent background', async () => {
  const { scene, view } = gpu.stage({ width: 4, height: 4, samples: 8, camera: FACING_QUAD });
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, WHITE), position: [-0.875, 0, 0], scale: [1, 2, 1] });
  const picture = await gpu.shoot(view);
  expect([1, 2, 3].map((x) => pixelAt(picture, x, 1))).toEqual([WHITE, [255, 255, 255, 64], EMPTY]);
  expect(pixelAt(await gpu.shoot(view, { background: [0, 0, 1] }), 3, 1)).toEqual(BLUE);
});
