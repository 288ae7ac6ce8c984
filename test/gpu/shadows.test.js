// Shadows of the sun and of lamps, against a ray tracer.
import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { box, sphere } from '../../dist/node/index.js';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { COMPILING_RASTERS, MODES, TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, encode, expectColor, image, middleOf, pixelAt } from '../support/pictures.js';
import { hitsOf, level, panel, punctual, strayPixels, upright } from '../support/rays.js';
import { DARKNESS, MATTE, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const SUN = [0.5, 1, 0.3];
const FLOOR = level([0, 0, 0], 6);
const ROOF = level([0.5, 1.5, 0], 1, 0.7);
const ASLANT = { eye: [1, 6, 7], target: [0, 0, 0], orthoHeight: null };
const ABOVE = { eye: [0, 9, 0], target: [0, 0, 0], up: [0, 0, -1], orthoHeight: 8 };
/** Under the casters, so that it sees their shadows alone. */
const BENEATH = { ...ABOVE, eye: [0, 1, 0] };
/** In pixels. A receiver is lifted by one, and the filter reaches two texels of up to half a pixel. */
const MARGIN = 2;

const isDark = ([red, , , alpha]) => red === 0 && alpha === 255;

/** Every scene has a mask and a texture, so that they share their pipelines. */
function stage(panels, { origin = [0, 0, 0], sun = SUN, ...settings } = {}) {
  const { scene, view } = gpu.stage({ shadows: true, toneMap: 'none', camera: ASLANT, ...settings });
  const mesh = scene.createMesh(QUAD);
  const material = scene.createMaterial(MATTE);
  const holes = scene.createTexture(
    image(2, 2, (x, y) => [255, 255, 255, x === y ? 255 : 0]),
    { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'none' },
  );
  const masked = scene.createMaterial({ ...MATTE, alphaMode: 'mask', baseColorTexture: holes });
  const parent = scene.add({ position: origin });
  const nodes = panels.map(({ matrix }) => scene.add({ parent, mesh, material, matrix }));
  scene.setLighting({ ...DARKNESS, ...(sun && { sunDirection: sun, sunColor: [1, 1, 1] }) });
  return { scene, view, mesh, material, masked, holes, nodes };
}

/** `light` is the direction to the sun, or a lamp. A panel's `opacity` is a function of its hit. */
function tracer(panels, light) {
  const opacityOf = (hit) => hit.panel.opacity?.(hit) ?? 1;
  const toLightFrom = (point) => (light.position ? vec3d.subtract(light.position, point) : vec3d.normalize(light));
  return (ray, centerRay) => {
    const [hit, center] = [ray, centerRay].map((each) => hitsOf(panels, each).find(opacityOf));
    if (!hit) return 0;
    const normal = vec3d.scale(hit.panel.normal, -Math.sign(vec3d.dot(hit.panel.normal, ray[1])));
    // The margin is for the shadow's edge, and not for the light's falloff.
    const { point } = center?.panel === hit.panel ? center : hit;
    return hitsOf(panels, [hit.point, toLightFrom(hit.point)])
      .filter(({ distance }) => !light.position || distance < 1)
      .reduce(
        (left, blocker) => left * (1 - opacityOf(blocker)),
        light.position ? punctual(light, point, normal) : Math.max(vec3d.dot(normal, toLightFrom(point)), 0),
      );
  };
}

/** The first light is red, the second green and the third blue. */
async function expectEachTraced(view, panels, lights) {
  const tracers = [0, 1, 2].map((i) => (lights[i] ? tracer(panels, lights[i]) : () => 0));
  const trace = (...rays) => tracers.map((each) => each(...rays));
  expect(strayPixels(await gpu.shoot(view), view.camera, trace, { margin: MARGIN })).toEqual([]);
}

async function expectTraced(view, panels, light = SUN, camera = view.camera) {
  const picture = await gpu.shoot(view);
  expect(strayPixels(picture, camera, tracer(panels, light), { margin: MARGIN })).toEqual([]);
  return picture;
}

describe('the sun', () => {
  test.each(Object.keys(MODES))('casts a shadow where a ray tracer does: %s', async (mode) => {
    const panels = [FLOOR, ROOF, upright([-2, 1.5, 1], 0.8, 1)];
    const { view } = stage(panels, MODES[mode]);
    for (const camera of [ASLANT, ABOVE, { ...ASLANT, up: [0, 1, 0], orthoHeight: 7 }]) {
      view.setCamera(camera);
      expect(countPixels(await expectTraced(view, panels), isDark)).toBeGreaterThan(80);
    }
    expect(countPixels(await gpu.shoot(view, { shadows: false }), isDark)).toBe(0);
  });

  test.each(COMPILING_RASTERS)('casts the shadow of what is out of view or faces away: %s', async (raster) => {
    const sun = [0, 1, -1];
    const panels = [FLOOR, upright([1, 25, -25], 0.5, 25), level([-2, 500, -500], 1)];
    const { view, material } = stage(panels, { sun, raster });
    material.update({ doubleSided: false });
    expect(countPixels(await expectTraced(view, panels, sun), isDark)).toBeGreaterThan(300);
  });

  test.each(COMPILING_RASTERS)('shines through the holes of a mask: %s', async (raster) => {
    const roof = level([1, 2, 0], 2, 2, { opacity: ({ u, v }) => Number(u * v < 0) });
    const { view, mesh, masked, holes, nodes } = stage([FLOOR, roof], { raster, camera: BENEATH });
    nodes[1].setMesh(mesh, masked);
    expect(countPixels(await expectTraced(view, [FLOOR, roof]), isDark)).toBeGreaterThan(400);
    holes.update(image(2, 2, (x) => [255, 255, 255, x * 255]));
    await expectTraced(view, [FLOOR, { ...roof, opacity: ({ u }) => Number(u > 0) }]);
  });

  test.each(COMPILING_RASTERS)('is dimmed by what is transparent, and shadows it: %s', async (raster) => {
    const { scene, view, mesh, nodes } = stage([FLOOR, level([1, 2, 0], 2)], {
      raster,
      sun: [0.5, 1, 0],
      camera: BENEATH,
    });
    scene.setLighting({ sunColor: Array(3).fill(Math.hypot(0.5, 1)) });
    const glass = scene.createMaterial({ ...MATTE, alphaMode: 'blend' });
    nodes[1].setMesh(mesh, glass);
    for (const ninths of [0, 3, 7, 9]) {
      glass.update({ baseColor: [1, 1, 1, ninths / 9] });
      const picture = await gpu.shoot(view);
      const even = countPixels(picture, ([red]) => Math.abs(red - encode(1 - ninths / 9)) <= 1);
      expect(even, `${ninths} ninths`).toBeGreaterThanOrEqual(29 * 29);
    }
    // No opaque receiver is left for the maps to fit.
    nodes[0].setMesh(mesh, scene.createMaterial({ ...MATTE, alphaMode: 'blend', baseColor: [1, 1, 1, 0.5] }));
    const picture = await gpu.shoot(view, { background: [0, 0, 0] });
    expectColor(middleOf(picture), [0, 0, 0]);
    expect(countPixels(picture, ([red]) => Math.abs(red - encode(0.5)) <= 1)).toBeGreaterThan(96 * 64 - 35 * 35);
  });

  test('leaves no acne on a plane or a sphere, however low it is', async () => {
    const { scene, view, material, nodes } = stage([FLOOR], { exposure: 3 });
    const expectNoAcne = async (isLit) => {
      for (const height of [2, 0.3, 0.05]) {
        const sunDirection = vec3d.normalize([1, height, 0.4]);
        scene.setLighting({ sunDirection });
        const [plain, shadowed] = [await gpu.shoot(view, { shadows: false }), await gpu.shoot(view, { shadows: true })];
        expect(countPixels(plain, ([red]) => red > 60)).toBeGreaterThan(500);
        const isAcne = (value, i) => i % 4 === 0 && isLit(value) && value - shadowed.data[i] > 1;
        expect(plain.data.filter(isAcne), `at a height of ${height}`).toHaveLength(0);
      }
    };
    await expectNoAcne(() => true);
    nodes[0].remove();
    for (const segments of [16, 96]) {
      const ball = scene.add({ mesh: scene.createMesh(sphere(3, segments)), material });
      // All but the last three degrees before the terminator.
      await expectNoAcne((red) => red > encode(3 * 0.05));
      ball.remove();
    }
  });

  test('does not leak into a room with thin walls', async () => {
    const { scene, view, material } = stage([FLOOR], {
      camera: { eye: [0.6, 0.5, 0.6], target: [-1, 0.9, -1], fov: 100 },
    });
    // The walls are a pixel thick, which is more than the two texels that the filter reaches.
    for (const size of [2, 2.1]) scene.add({ mesh: scene.createMesh(box(size)), material, position: [0, 0.9, 0] });
    for (const sunDirection of [SUN, [1, 0.2, 0.1], [-1, 1, -1], [0, 1, 0], [1, 0.05, 1]]) {
      scene.setLighting({ sunDirection });
      expect(countPixels(await gpu.shoot(view), isDark), String(sunDirection)).toBe(96 * 64);
    }
  });

  test('is as exact far from the origin', async () => {
    const origin = [6.4e6, -3e5, 1e7];
    const camera = { eye: vec3d.add(ASLANT.eye, origin), target: origin };
    const { view } = stage([FLOOR, ROOF], { origin, camera });
    await expectTraced(view, [FLOOR, ROOF], SUN, { ...view.camera, ...ASLANT });
  });

  test('has sharp shadows near and far on a long floor', async () => {
    const sun = [0.3, 1, 0];
    const roofs = [2, 5, 15, 45, 135].map((z, i) => level([(i % 2) * z * 0.3, z * 0.15, -z], z * 0.1, z * 0.3));
    const panels = [level([0, 0, -400], 400), ...roofs];
    const camera = { eye: [0, 1, 0], target: [0, 0, -6], fov: 50 };
    const { view } = stage(panels, { sun, camera, width: 160, height: 120 });
    expect(countPixels(await expectTraced(view, panels, sun), isDark)).toBeGreaterThan(200);
    // From higher up, the far shadows are more than a line.
    view.setCamera({ eye: [0, 20, 5], target: [0, 0, -45] });
    expect(countPixels(await expectTraced(view, panels, sun), isDark)).toBeGreaterThan(100);
  });

  test('keeps its edges still while the camera slides', async () => {
    const roof = panel([0, 2, 0], [1, 0, 0.3], [0.3, 0, -1]);
    const { view } = stage([level([0, 0, 0], 50), roof], { camera: BENEATH });
    const first = await gpu.shoot(view);
    expect(countPixels(first, ([red]) => red > 0 && red < first.data[0] - 1)).toBeGreaterThan(20);
    // Whole pixels, which are not whole texels, and far enough for the map to follow.
    for (const pixels of [1, 2, 5, 11, 20, 29]) {
      view.setCamera({ eye: [pixels / 8, 1, 0], target: [pixels / 8, 0, 0] });
      const slid = await gpu.shoot(view);
      const part = (picture, from) => image(60, 64, (x, y) => pixelAt(picture, x + from, y));
      expect(countDifferent(part(slid, 0), part(first, pixels), 2), `${pixels} pixels`).toBe(0);
    }
  });
});

describe('lamps', () => {
  const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 1, 2].map((i) => (i === axis ? sign : 0))));
  const across = ([x, y, z], distance, reach, shift = 0) => {
    const [u, v] = [vec3d.scale([y, z, x], reach), vec3d.scale([z, x, y], reach)];
    return panel(vec3d.addScaled(vec3d.scale([x, y, z], distance), u, shift), u, v);
  };

  test.each(COMPILING_RASTERS)('a point light has shadows on all six faces, and no seams: %s', async (raster) => {
    const panels = AXES.flatMap((axis, i) => [across(axis, 4, 3.6), across(axis, 1, 0.2, 0.6 * i)]);
    const lamp = { position: [0.1, -0.05, 0.15], intensity: 30, shadow: true, range: 1000 };
    const { scene, view } = stage(panels, { raster, sun: null, width: 48, height: 48 });
    scene.addLight(lamp);
    for (const axis of AXES) {
      view.setCamera({ eye: vec3d.scale(axis, 1.5), target: vec3d.scale(axis, 4), up: [1, 2, 3], fov: 125 });
      expect(countPixels(await expectTraced(view, panels, lamp), isDark)).toBeGreaterThan(30);
    }
  });

  test('a floor is lit all over where a pixel spans many texels', async () => {
    const panels = [level([0, -1, 0], 6)];
    const lamp = { position: [0, 0, 0], intensity: 3, shadow: true, range: 1000 };
    const { scene, view } = stage(panels, { sun: null, camera: { ...ABOVE, orthoHeight: 12 } });
    const light = scene.addLight(lamp);
    await expectTraced(view, panels, lamp);
    const spot = { ...lamp, type: 'spot', direction: [0, -1, 0], innerConeAngle: 0.99, outerConeAngle: 1 };
    light.update(spot);
    await expectTraced(view, panels, spot);
  });

  test.each([0.5, Math.PI / 3, 1.4])('a spot of %f radians has a shadow', async (outerConeAngle) => {
    const lamp = { type: 'spot', position: [1, 5, 0], direction: [-0.2, -1, 0.1], intensity: 60, range: 1000 };
    Object.assign(lamp, { outerConeAngle, innerConeAngle: outerConeAngle * 0.8 });
    const { scene, view } = stage([FLOOR, ROOF], { sun: null, camera: BENEATH });
    const light = scene.addLight({ ...lamp, shadow: true });
    expect(middleOf(await expectTraced(view, [FLOOR, ROOF], lamp))[0]).toBe(0);
    light.update({ shadow: false });
    await expectTraced(view, [FLOOR], lamp);
  });

  test('a shadow is there when the picture fades in from black', async () => {
    const lamp = { position: [1, 5, 0], intensity: 60, shadow: true };
    const { scene, view } = stage([FLOOR, ROOF], { sun: null, camera: BENEATH, exposure: 0 });
    scene.addLight(lamp);
    await gpu.shoot(view);
    view.configure({ exposure: 1 });
    await expectTraced(view, [FLOOR, ROOF], lamp);
  });

  test('each keeps its own shadow beside the sun, as others come and go', async () => {
    const { scene, view } = stage([FLOOR, ROOF], { camera: BENEATH });
    const lamps = [
      { position: [-1, 4, 1], intensity: 30, range: 1000 },
      { type: 'spot', position: [2, 4, -1], direction: [0, -1, 0], outerConeAngle: 1, intensity: 30, range: 1000 },
    ];
    const lights = lamps.map((lamp, i) => scene.addLight({ ...lamp, color: [0, 1 - i, i], shadow: true }));
    scene.setLighting({ sunColor: [1, 0, 0] });
    await expectEachTraced(view, [FLOOR, ROOF], [SUN, ...lamps]);
    lights[0].remove();
    await expectEachTraced(view, [FLOOR, ROOF], [SUN, null, lamps[1]]);
  });
});

describe('the shadows of the sun and a lamp', () => {
  const LAMP = { position: [1, 5, 0], color: [0, 1, 0], intensity: 60, range: 1000, shadow: true };
  const [TURNED_SUN, MOVED_LAMP] = [[-0.4, 1, 0], { ...LAMP, position: [-1, 5, 1] }];
  const MOVED = level([-2, 1.5, 1], 1, 0.7);

  function lit(panels, settings) {
    const parts = stage(panels, { camera: BENEATH, ...settings });
    parts.scene.setLighting({ sunColor: [1, 0, 0] });
    return { ...parts, lamp: parts.scene.addLight(LAMP) };
  }

  test('are kept while nothing moves', async () => {
    const { view } = lit([FLOOR, ROOF], { raster: 'compute' });
    const first = await gpu.shoot(view);
    const commands = async (shadows) => {
      view.configure({ shadows });
      await gpu.renderer.render(view);
      return gpu.renderer.stats.commands;
    };
    const keeping = await commands(true);
    expect(countDifferent(await view.readPixels(), first)).toBe(0);
    expect(await commands(false)).toBe(keeping);
    expect(await commands(true)).toBeGreaterThan(keeping);
  });

  test.each([false, true])('follow objects and lights, with an aborted frame before each: %s', async (aborts) => {
    const { scene, view, nodes, lamp } = lit([FLOOR, ROOF]);
    const expectNext = (panels, lights) => {
      if (aborts) {
        gpu.renderer.beginFrame(gpu.renderer.device.createCommandEncoder());
        gpu.renderer.paint(view);
        gpu.renderer.abortFrame();
      }
      return expectEachTraced(view, panels, lights);
    };
    await expectNext([FLOOR, ROOF], [SUN, LAMP]);
    nodes[1].setTransform({ matrix: MOVED.matrix });
    await expectNext([FLOOR, MOVED], [SUN, LAMP]);
    scene.setLighting({ sunDirection: TURNED_SUN });
    await expectNext([FLOOR, MOVED], [TURNED_SUN, LAMP]);
    lamp.setTransform({ position: MOVED_LAMP.position });
    await expectNext([FLOOR, MOVED], [TURNED_SUN, MOVED_LAMP]);
    view.setCamera({ eye: [-3, 1, 2], target: [-3, 0, 2], orthoHeight: 3 });
    await expectNext([FLOOR, MOVED], [TURNED_SUN, MOVED_LAMP]);
    nodes[1].remove();
    await expectNext([FLOOR], [TURNED_SUN, MOVED_LAMP]);
  });

  // Each adds `QUAD` at `at(0)`, and returns what slides it to `at(1)` if time alone does not.
  const at = (time) => level([3 * time - 1, 2, 0], 1);
  const CASTERS = {
    async skinned({ scene }) {
      const json = quadGltf();
      Object.assign(json.meshes[0].primitives[0].attributes, {
        JOINTS_0: addAccessor(json, new Uint8Array(16), 'VEC4'),
        WEIGHTS_0: addAccessor(
          json,
          Float32Array.from({ length: 16 }, (_, i) => Number(i % 4 === 0)),
          'VEC4',
        ),
      });
      const input = addAccessor(json, Float32Array.of(0, 2), 'SCALAR');
      const output = addAccessor(json, Float32Array.of(...at(0).center, ...at(2).center), 'VEC3');
      Object.assign(json, {
        nodes: [{ mesh: 0, skin: 0 }, { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] }],
        scenes: [{ nodes: [0, 1] }],
        skins: [{ joints: [1] }],
        animations: [
          { samplers: [{ input, output }], channels: [{ sampler: 0, target: { node: 1, path: 'translation' } }] },
        ],
      });
      (await scene.load(new TextEncoder().encode(JSON.stringify(json)))).play();
    },
    'compute-placed'({ scene, mesh, material }) {
      const compute = `fn place(index: u32) {
        instance.position = vec3f(3 * time - 1, 2, 0);
        instance.rotation = axisAngle(vec3f(1, 0, 0), -1.5707963);
      }`;
      scene.addInstances({ mesh, material, count: 1, compute });
    },
    'GPU-mesh'({ scene, material }) {
      const positions = gpu.buffer(Float32Array.from(QUAD.positions));
      const indices = gpu.buffer(Uint32Array.from(QUAD.indices));
      scene.add({ mesh: scene.createGpuMesh({ vertexCount: 4, positions, indices }), material, matrix: at(0).matrix });
      const slid = Float32Array.from(QUAD.positions, (value, i) => value + (i % 3 ? 0 : 3));
      return () => gpu.write(positions, slid);
    },
    displaced({ scene, mesh }) {
      const displace = 'fn displace() { vertex.position.x += 3 * time; }';
      scene.add({ mesh, material: scene.createMaterial({ displace, displacementBound: 3 }), matrix: at(0).matrix });
    },
  };

  test.each(Object.keys(CASTERS))('follow a %s caster', async (name) => {
    // Both rasterisers share their vertex function, and the hardware has many more pipelines to compile.
    const parts = lit([FLOOR], { raster: name === 'displaced' && !TOO_SLOW ? 'auto' : 'compute' });
    const slide = await CASTERS[name](parts);
    for (let frame = 0; frame < 2; frame++) await expectEachTraced(parts.view, [FLOOR, at(0)], [SUN, LAMP]);
    if (slide) slide();
    else parts.scene.time = 1;
    await expectEachTraced(parts.view, [FLOOR, at(1)], [SUN, LAMP]);
  });
});
