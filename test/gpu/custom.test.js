// Materials with the user's own WGSL.
import { afterEach, expect, test, vi } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { COMPILING_MODES, COMPILING_RASTERS, MODES, useRenderer } from '../support/gpu.js';
import {
  BLUE,
  countDifferent,
  countPixels,
  EMPTY,
  encode,
  expectColor,
  GREEN,
  middleOf,
  QUADRANTS,
  quadrantsImage,
  quadrantsOf,
  RED,
  WHITE,
} from '../support/pictures.js';
import { FACING_QUAD, flat, grid, QUAD, translation } from '../support/scenes.js';

const heard = [];
const gpu = useRenderer({ portable: true, onError: (error) => heard.push(error) });
afterEach(() => {
  vi.restoreAllMocks();
  heard.length = 0;
});
const PAINT = 'fn shade() { surface.baseColor = params.color; }';
const corner = (i) => translation((i % 2) - 0.5, 0.5 - (i >> 1), 0, 0.4);

function square(options, settings) {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, ...settings });
  const mesh = scene.createMesh(QUAD);
  const material = flat(scene, GREEN, options);
  return { scene, view, mesh, material, node: scene.add({ mesh, material }) };
}

test.each(COMPILING_RASTERS)('materials with the same code share a dispatch, beside plain ones: %s', async (raster) => {
  const { scene, view, mesh, node } = square({}, { raster, samples: 2 });
  await gpu.shoot(view);
  const { commands } = gpu.renderer.stats;
  node.setTransform({ matrix: corner(1) });
  const materials = [0, 2, 3].map((i) => {
    const material = flat(scene, GREEN, {
      surface: PAINT,
      params: { color: QUADRANTS[i].slice(0, 3).map((value) => value / 255) },
    });
    scene.add({ mesh, material, matrix: corner(i) });
    return material;
  });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
  materials[0].update({ params: { color: [0, 0, 1] } });
  materials[1].update({ surface: null });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([BLUE, GREEN, GREEN, WHITE]);
  await gpu.renderer.render(view);
  expect(gpu.renderer.stats.commands).toBe(commands + 2);
});

test("a surface reads its fragment, time, textures and the user's buffers", async () => {
  const surface = `
    var<storage> colors: array<vec4f>;
    fn shade() {
      let texel = sampleGrad(params.map, fragment.uv, fragment.uvDx, fragment.uvDy);
      surface.baseColor = select(colors[fragment.instance].rgb, texel.rgb, time > 0);
      if (time > 1) { surface.baseColor = vec3f(fragment.position.xxx > vec3f(100.0, 99.0, 101.0)); }
    }`;
  const { scene, view, mesh, node, material } = square(
    {},
    { camera: { ...FACING_QUAD, eye: [100, 0, 3], target: [100, 0, 0] } },
  );
  const colors = (list) => gpu.buffer(Float32Array.from(list.flat(), (value) => value / 255));
  material.update({
    surface,
    params: { map: scene.createTexture(quadrantsImage()) },
    buffers: { colors: colors(QUADRANTS) },
  });
  const set = scene.addInstances({
    mesh,
    material,
    position: [100, 0, 0],
    count: 4,
    transforms: [0, 1, 2, 3].flatMap(corner),
  });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
  const compiled = vi.spyOn(gpu.renderer.device, 'createShaderModule');
  material.update({ buffers: { colors: colors(QUADRANTS.toReversed()) } });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS.toReversed());
  expect(compiled).not.toHaveBeenCalled();
  set.remove();
  node.setTransform({ position: [100, 0, 0] });
  scene.time = 1;
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
  scene.time = 2;
  expect(quadrantsOf(await gpu.shoot(view)).slice(0, 2)).toEqual([GREEN, [255, 255, 0, 255]]);
});

test('materials with the same code and buffers share a dispatch, until one is given other buffers', async () => {
  const surface = 'var<storage> color: vec4f; fn shade() { surface.baseColor = color.rgb; }';
  const [red, green, blue] = QUADRANTS.map((color) => ({
    color: gpu.buffer(Float32Array.from(color, (n) => n / 255)),
  }));
  const { scene, view, mesh, node } = square({});
  node.remove();
  const add = (i, buffers) => {
    const material = scene.createMaterial({ unlit: true, surface, buffers });
    scene.add({ mesh, material, matrix: corner(i) });
    return material;
  };
  const commands = async (colors) => {
    expect(quadrantsOf(await gpu.shoot(view)).slice(0, colors.length)).toEqual(colors);
    await gpu.renderer.render(view);
    return gpu.renderer.stats.commands;
  };
  const first = add(0, red);
  const alone = await commands([RED]);
  add(1, red);
  expect(await commands([RED, RED])).toBe(alone);
  first.update({ buffers: green });
  expect(await commands([GREEN, RED])).toBe(alone + 1);
  first.update({ buffers: blue });
  add(2, green);
  expect(await commands([BLUE, RED, GREEN])).toBe(alone + 2);
});

test('a surface is lit like any other, and its emission can pass 1', async () => {
  const { scene, view } = gpu.stage({ exposure: 1 / 4, toneMap: 'none' });
  const factors = { baseColor: [0.9, 0.5, 0.1], metallic: 0.3, roughness: 0.2, emissive: [0, 0, 3] };
  const node = scene.add({ mesh: scene.createMesh(sphere(2)), material: scene.createMaterial(factors) });
  const plain = await gpu.shoot(view);
  const surface = `fn shade() { ${Object.keys(factors)
    .map((name) => `surface.${name} = params.${name};`)
    .join('')} }`;
  node.setMaterial(scene.createMaterial({ surface, params: factors }));
  expect(countDifferent(await gpu.shoot(view), plain, 1)).toBe(0);
  expect(middleOf(plain)[2]).toBeGreaterThanOrEqual(encode(0.75));
});

test('code stays in use on an object whose state makes it see-through, and its alpha still does not count', async () => {
  const surface = 'fn shade() { surface.baseColor = vec3f(0, 0, 1); surface.alpha = 0.1; }';
  const { view, node } = square({ surface }, { raster: 'compute' });
  node.setState({ opacity: 0.6 });
  expectColor(middleOf(await gpu.shoot(view)), [0, 0, 255, 153]);
});

test.each(COMPILING_MODES)('a displacement gives the picture of the displaced mesh: %s', async (mode) => {
  const { scene, view } = gpu.stage({ width: 120, height: 90, camera: { eye: [1, -4, 3] }, ...MODES[mode] });
  const height = (x, y) => 0.3 * Math.sin(x * 5) * Math.cos(y * 4);
  const node = scene.add({ mesh: scene.createMesh(grid(24, (x, y) => [x, y, height(x, y)])), scale: [-1.5, 1.5, 1.5] });
  const baked = await gpu.shoot(view, { lodError: 0 });
  const displace =
    'fn displace() { let p = vertex.position; vertex.position += vertex.normal * params.size * sin(p.x * 5) * cos(p.y * 4); }';
  node.setMesh(
    scene.createMesh(grid(24)),
    scene.createMaterial({ displace, displacementBound: 0.3, params: { size: 0.3 } }),
  );
  // A flat grid's levels have no error of their own, and must not be used.
  expect(countDifferent(await gpu.shoot(view, { lodError: 1 }), baked, 12)).toBeLessThan(countPixels(baked) * 0.02);
});

test.each(COMPILING_RASTERS)(
  'displacements of several materials move objects into view, as far as their bounds: %s',
  async (raster) => {
    const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, raster });
    const mesh = scene.createMesh(box(0.8));
    const moves = [
      ['-10.5, 0.5', 20],
      ['-9.5, 0.5', 20],
      ['-10.5, -0.5', 5],
      ['-95, -5', Math.hypot(9.5, 0.5)],
    ];
    for (const [i, [move, displacementBound]] of moves.entries()) {
      const displace = `const MOVE = vec3f(${move}, 0); fn displace() { vertex.position += MOVE * origin.x / 10; }`;
      scene.add({ mesh, material: flat(scene, QUADRANTS[i], { displace, displacementBound }), position: [10, 0, 0] });
    }
    for (let frame = 0; frame < 2; frame++)
      expect(quadrantsOf(await gpu.shoot(view))).toEqual([RED, GREEN, EMPTY, WHITE]);
  },
);

test.each(COMPILING_RASTERS)(
  'no frame compiles code, and the plain material stands in until it is there: %s',
  async (raster) => {
    const { scene, view, material } = square({}, { raster });
    await gpu.shoot(view);
    const names = ['createShaderModule', 'createComputePipeline', 'createRenderPipeline'];
    const [modules, ...pipelines] = names.map((name) => vi.spyOn(gpu.renderer.device, name));
    material.update({
      surface: PAINT,
      displace: 'fn displace() { vertex.position.x += 1; }',
      displacementBound: 1,
      params: { color: [1, 0, 0] },
    });
    gpu.renderer.render(view);
    expect(modules).not.toHaveBeenCalled();
    expect(quadrantsOf(await view.readPixels())).toEqual([GREEN, GREEN, GREEN, GREEN]);
    let isReady = false;
    const ready = scene.ready().then(() => (isReady = true));
    while (!isReady) await gpu.renderer.render(view).then(() => gpu.renderer.finished());
    await ready;
    expect(quadrantsOf(await gpu.shoot(view))).toEqual([EMPTY, RED, EMPTY, RED]);
    for (const spy of pipelines) expect(spy).not.toHaveBeenCalled();
  },
);

test.each([
  [
    'surface',
    '/* one\n two */\nfn shade() {\n  surface.baseColor = missing;\n}',
    4,
    /^surface, line 4: .*'missing'.*\nsurface.baseColor = missing;$/s,
  ],
  ['surface', '// é\r\nfn helper() {}\r\nfn shade() {\r\n  helper(1);\r\n}', 4, /call to 'helper'/],
  ['displace', 'fn displace() {\n  vertex.position = 1;\n}', 2, /^displace, line 2/],
  ['displace', '\nfn displace() {\n  if (true) {\n}', 2, /brace/],
  ['surface', 'fn paint() {}', undefined, /must define fn shade\(\)/],
  ['surface', 'fn shade(x: f32) {}', undefined, /must define fn shade\(\)/],
])('a mistake in %s is reported once, at its line, and the rest is drawn: %j', async (option, code, line, message) => {
  const { scene, view, mesh, material } = square({ [option]: code, displacementBound: 1 });
  const sound = flat(scene, RED, { displace: 'fn displace() { vertex.position.x -= 1; }', displacementBound: 1 });
  scene.add({ mesh, material: sound, position: [0, 0, 1] });
  await expect(scene.ready()).rejects.toMatchObject({
    code: 'shader-error',
    line,
    message: expect.stringMatching(message),
  });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([RED, GREEN, RED, GREEN]);
  expect(heard).toHaveLength(1);
  material.update({ surface: PAINT, displace: null, params: { color: [0, 0, 1] } });
  expectColor(quadrantsOf(await gpu.shoot(view))[1], BLUE);
});

test('a mistake in the code of instances or of a mesh hides them alone', async () => {
  const { scene, view, mesh } = square();
  scene.addInstances({ mesh, count: 1, position: [0, 0, 1], compute: 'fn place(index: u32) {\nindex = 1; }' });
  scene.addProcedural({ vertexCount: 3, compute: 'fn generate(index: u32, instance: u32) {\n\nvertex.size = 1; }' });
  await expect(scene.ready()).rejects.toMatchObject({ code: 'shader-error' });
  expect(heard.map(({ line }) => line).sort()).toEqual([2, 3]);
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
});

test('what cannot work is refused at the call, and changes nothing', async () => {
  const { view, material } = square({ surface: PAINT, params: { color: [1, 0, 0] } });
  const buffer = gpu.buffer(new Float32Array(4));
  const three = `${['a', 'b', 'c'].map((name) => `var<storage> ${name}: f32;`).join('')} fn shade() {}`;
  for (const [changes, message] of [
    [{ displace: 'fn displace() {}' }, /displacementBound/],
    [{ displace: 'var<storage> a: f32; fn displace() {}', displacementBound: 1 }, /cannot declare buffers/],
    [{ surface: 'fn shade() {}', params: { 'a: f32 } fn evil': 1 } }, /WGSL cannot use/],
    [{ params: { color: [0, NaN, 0] } }, /params.color\[1\]/],
    [{ surface: three, buffers: { a: buffer, b: buffer, c: buffer } }, /leaves it 2/],
    [{ surface: 5 }, /string of WGSL/],
  ])
    expect(() => material.update(changes)).toThrow(message);
  expect(middleOf(await gpu.shoot(view))).toEqual(RED);
});

test('mistakes with buffers are refused or reported, and the renderer carries on', async () => {
  const { scene, view, material } = square();
  const [small, large] = [3, 4].map((length) => gpu.buffer(new Float32Array(length), 0x40 | 0x80 | 0x8));
  const two = 'var<storage> a: f32; var<storage, read_write> b: f32; fn shade() { b = a; }';
  expect(() => material.update({ surface: two, buffers: { a: large, b: large } })).toThrow(/cannot also be buffers.a/);
  const surface =
    '/* one /* within */ another */ var<uniform> color: vec4f; fn shade() { surface.baseColor = color.rgb + vec3f(1, 0, 0); }';
  material.update({ surface, buffers: { color: small } });
  await expect(scene.ready()).rejects.toThrow(/smaller than the type/);
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  material.update({ surface: `${surface} `, buffers: { color: large } });
  expect(middleOf(await gpu.shoot(view))).toEqual(RED);
  expect(() => material.update({ buffers: { color: small } })).toThrow(/must hold 16 bytes/);
});

test('a displacement that only a rasteriser refuses leaves the others working', async () => {
  const displace = 'var<workgroup> shift: f32; fn displace() { vertex.position.x += shift; }';
  const { scene, view, mesh } = square({ displace, displacementBound: 1 }, { raster: 'hardware' });
  const sound = flat(scene, RED, { displace: 'fn displace() { vertex.position.x -= 1; }', displacementBound: 1 });
  scene.add({ mesh, material: sound, position: [0, 0, 1] });
  await expect(scene.ready()).rejects.toMatchObject({ code: 'shader-error' });
  expect([quadrantsOf(await gpu.shoot(view)), heard.length]).toEqual([[RED, GREEN, RED, GREEN], 1]);
});

test('code stays in use when the scene gains a feature, and new code gets the params as they were given', async () => {
  const color = [1, 0, 0];
  const { scene, view, material } = square({ surface: PAINT, params: { color } });
  await gpu.shoot(view);
  const map = scene.createTexture(quadrantsImage());
  scene.createMaterial({ baseColorTexture: map });
  await gpu.renderer.render(view);
  expect(middleOf(await view.readPixels())).toEqual(RED);
  material.update({ surface: `${PAINT} `, params: { map } });
  map.dispose();
  color.fill(0);
  material.update({ surface: PAINT });
  expect(middleOf(await gpu.shoot(view))).toEqual(RED);
});

test('the child of a set is not one of its copies', async () => {
  const { scene, view, mesh, material, node } = square({
    surface: 'fn shade() { surface.baseColor.r = f32(fragment.instance); }',
  });
  node.setParent(scene.addInstances({ mesh, material, count: 1, transforms: translation(9, 0, 0) }));
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
});
