// Anti-aliasing over frames in motion, and refining at rest.
import { describe, expect, test } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { box, NO_EFFECTS, torus } from '../../dist/node/index.js';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, GREEN, image, middleOf, pixelAt, RED, WHITE } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true, splitPixels: 0 });
const SIZE = 64;
const PIXEL = 2 / SIZE;
const [COPY_SRC, COPY_DST, STORAGE, ATTACHMENT] = [0x1, 0x2, 0x8, 0x10];
const turn = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
/** Both see from -1 to 1 at z = 0. */
const LENSES = { orthographic: { orthoHeight: 2 }, perspective: { fov: (2 * Math.atan(1 / 3) * 180) / Math.PI } };

function checks(scene, cells, first, second) {
  const side = cells * 8;
  const pattern = image(side, side, (x, y) => (((x >> 3) + (y >> 3)) % 2 ? first : second));
  return scene.createMaterial({ unlit: true, baseColorTexture: scene.createTexture(pattern) });
}

/** A view with anti-aliasing, and the means to draw what it should show. */
function stage(settings) {
  const { scene, view } = gpu.stage({ width: SIZE, height: SIZE, antialias: true, camera: FACING_QUAD, ...settings });
  const mesh = scene.createMesh(QUAD);
  const red = checks(scene, 6, RED, [40, 0, 0]);
  const other = gpu.renderer.createView({ scene, target: { width: SIZE, height: SIZE }, ...NO_EFFECTS });
  /** `pixels` moves the camera to the right. */
  const still = (samples, pixels = 0) => {
    const { eye, target, fov, orthoHeight } = view.camera;
    const moved = (point) => point.with(0, point[0] + pixels * PIXEL);
    other.setCamera({ eye: moved(eye), target: moved(target), fov, orthoHeight });
    return gpu.shoot(other, { samples });
  };
  /** Its cells are so small that any colour between red and black passes for history. */
  const addWall = () =>
    scene.add({ mesh, material: checks(scene, 64, RED, [0, 0, 0]), position: [0, 0, -1], scale: 3 });
  return { scene, view, mesh, red, addWall, exact: (pixels) => still(16, pixels), aliased: () => still(1) };
}

async function play(view, frames, change) {
  await view.scene.ready();
  for (let frame = 1; frame <= frames; frame++) {
    change(frame);
    await gpu.renderer.render(view);
  }
  return view.readPixels();
}

/** The mean difference in one channel, over the pixels where `exact` passes a test. */
function errorOf(picture, exact, channel, isCounted = () => true) {
  let [sum, count] = [0, 0];
  for (let at = 0; at < exact.data.length; at += 4) {
    if (!isCounted(exact.data.subarray(at, at + 4))) continue;
    sum += Math.abs(picture.data[at + channel] - exact.data[at + channel]);
    count++;
  }
  expect(count).toBeGreaterThan(30);
  return sum / count;
}

/** The first frame after a change to a square before a wall, if both were black until then, and if they were not. */
async function afterTwoPasts(camera, change) {
  const pictures = [];
  for (const shade of [0, 1]) {
    const staged = stage({ camera });
    const { scene, view, mesh, red } = staged;
    scene.add({ mesh, material: red, position: [0, 0, -1], scale: 3 });
    const square = scene.add({ mesh, material: red, scale: 0.5 });
    red.update({ baseColor: [shade, shade, shade] });
    await play(view, 4, () => {});
    red.update({ baseColor: [1, 1, 1] });
    pictures.push(await play(view, 1, () => change({ ...staged, square })));
  }
  return pictures;
}

describe.each(Object.keys(LENSES))('with a moving %s camera', (lens) => {
  const from = (x, y, z = 3) => ({ eye: [x, y, z], target: [x / 2, y / 2, 0], ...LENSES[lens] });

  // Three eighths of a pixel in each frame is a step of the lattice of samples.
  test.each([0.1, 0.375, 1.3])('an edge comes to its coverage at %d pixels a frame', async (speed) => {
    const { scene, view, mesh, exact, aliased } = stage({ camera: from(0, 0) });
    scene.add({ mesh, material: flat(scene, WHITE), rotation: turn(0.2), scale: 0.5 });
    const picture = await play(view, 20, (frame) =>
      view.setCamera(from((frame - 12) * speed * PIXEL * 2, ((frame - 12) * speed * PIXEL * 2) / 3)),
    );
    const [truth, jagged] = [await exact(), await aliased()];
    const isEdge = ([, , , alpha]) => alpha > 0 && alpha < 255;
    expect(errorOf(picture, truth, 3, isEdge)).toBeLessThan(errorOf(jagged, truth, 3, isEdge) / 2);
  });

  test.each([
    ['to the side', from(2, 1)],
    ['to a close-up', { ...from(0, 0, 0.4), ...(lens === 'orthographic' && { orthoHeight: 0.3 }) }],
    ['to the other lens', { ...from(0.2, 0), orthoHeight: lens === 'perspective' ? 2 : null }],
  ])('a cut %s keeps nothing of the last picture', async (_, camera) => {
    const pictures = await afterTwoPasts(from(0, 0), ({ view }) => view.setCamera(camera));
    expect(countPixels(pictures[0])).toBeGreaterThan(500);
    expect(countDifferent(...pictures)).toBeLessThan(SIZE ** 2 / 50);
  });
});

/** Pixels a second, and a frame is a second. */
const SPEED = [1.7, 0.4];
const FRAMES = 16;
const placeAt = (time) => [-0.5 + time * SPEED[0] * PIXEL, time * SPEED[1] * PIXEL, 0];

const MOVERS = {
  moved({ scene, mesh }, material) {
    const node = scene.add({ mesh, material, scale: 0.4 });
    return (time) => node.setTransform({ position: placeAt(time), rotation: turn(0.2 + time * 0.02), scale: 0.4 });
  },
  'compute-placed'({ scene, mesh }, material) {
    const compute = `fn place(index: u32) {
      instance.position = vec3f(${placeAt(0)}) + vec3f(${SPEED}, 0) * time * ${PIXEL};
      instance.rotation = axisAngle(vec3f(0, 0, 1), 0.2 + time * 0.02);
      instance.scale = vec3f(0.4);
    }`;
    scene.addInstances({ mesh, material, count: 1, compute });
  },
  displaced({ scene, mesh }, material) {
    const displace = `fn displace() {
      let turned = mat2x2f(0.98, 0.2, -0.2, 0.98) * vertex.position.xy;
      vertex.position = vec3f(turned * 0.4 + vec2f(-0.5, 0) + vec2f(${SPEED}) * time * ${PIXEL}, 0);
    }`;
    material.update({ displace, displacementBound: 3 });
    scene.add({ mesh, material });
  },
  async skinned({ scene }, _, texture) {
    const json = quadGltf();
    const fourTimes = (Type, values) => addAccessor(json, Type.from([0, 1, 2, 3].flatMap(() => values)), 'VEC4');
    Object.assign(json.meshes[0].primitives[0].attributes, {
      JOINTS_0: fourTimes(Uint8Array, [0, 0, 0, 0]),
      WEIGHTS_0: fourTimes(Float32Array, [1, 0, 0, 0]),
    });
    const input = addAccessor(json, Float32Array.of(0, 32), 'SCALAR');
    const output = addAccessor(json, Float32Array.of(...placeAt(0), ...placeAt(32)), 'VEC3');
    Object.assign(json, {
      nodes: [
        { mesh: 0, skin: 0 },
        { scale: [0.4, 0.4, 0.4], rotation: turn(0.2) },
      ],
      scenes: [{ nodes: [0, 1] }],
      skins: [{ joints: [1] }],
      animations: [
        { samplers: [{ input, output }], channels: [{ sampler: 0, target: { node: 1, path: 'translation' } }] },
      ],
    });
    const model = await scene.load(new TextEncoder().encode(JSON.stringify(json)));
    model.materials[0].update({ baseColor: [1, 1, 1], baseColorTexture: texture });
    model.play();
  },
};

test.each(Object.keys(MOVERS))('a %s object stays sharp and smooth, and leaves no ghost', async (name) => {
  const staged = stage({ camera: { eye: [0, 0, 3], ...LENSES.perspective } });
  const { scene, view, addWall, exact, aliased } = staged;
  addWall();
  // Its green is its coverage, and its blue a pattern. The wall has neither.
  const texture = scene.createTexture(image(48, 48, (x, y) => [128, 255, (((x >> 3) + (y >> 3)) % 2) * 255]));
  const material = scene.createMaterial({ unlit: true, baseColorTexture: texture });
  const move = await MOVERS[name](staged, material, texture);
  const picture = await play(view, FRAMES, (time) => {
    scene.time = time;
    move?.(time);
  });
  const [truth, jagged] = [await exact(), await aliased()];
  const isEdge = ([, green]) => green > 0 && green < 255;
  const isInside = ([, green]) => green === 255;
  const isWall = ([, green]) => green === 0;
  expect(errorOf(picture, truth, 1, isEdge)).toBeLessThan(errorOf(jagged, truth, 1, isEdge) / 2);
  // Both patterns are nearer the truth than they would be half a pixel to one side.
  const beside = await exact(0.5);
  expect(errorOf(picture, truth, 2, isInside)).toBeLessThan(errorOf(beside, truth, 2, isInside));
  expect(errorOf(picture, truth, 0, isWall)).toBeLessThan(errorOf(beside, truth, 0, isWall));
  expect(errorOf(picture, truth, 1, isWall)).toBeLessThan(1.5);
});

test.each([
  ['stays', () => {}, true],
  ['vanishes', ({ square }) => square.remove(), false],
  ['appears', ({ scene, mesh, red }) => scene.add({ mesh, material: red, position: [0, 0, 1], scale: 0.5 }), false],
])('the last picture counts only for the same surface: an object that %s', async (_, change, counts) => {
  const pictures = await afterTwoPasts(FACING_QUAD, change);
  const middles = pictures.map((picture) => image(24, 24, (x, y) => pixelAt(picture, x + 20, y + 20)));
  expect(countDifferent(...middles) > 0).toBe(counts);
});

test('a view that is resized, or given a target of another format, starts from a clean picture', async () => {
  const { scene, view, mesh, red } = stage();
  scene.add({ mesh, material: red, scale: 0.7, rotation: turn(0.3) });
  const fresh = gpu.renderer.createView({
    scene,
    target: { width: 40, height: 90 },
    ...NO_EFFECTS,
    antialias: true,
    camera: FACING_QUAD,
  });
  await play(view, 5, () => {});
  view.setTarget({ width: 40, height: 90 });
  const expected = await gpu.shoot(fresh);
  expect(countDifferent(await gpu.shoot(view), expected)).toBe(0);
  view.setTarget(gpu.texture({ size: [40, 90], format: 'rgba16float', usage: ATTACHMENT }));
  for (let frame = 0; frame < 5; frame++) await gpu.renderer.render(view);
  view.setTarget({ width: 40, height: 90 });
  expect(countDifferent(await gpu.shoot(view), expected)).toBe(0);
});

/** Renders until the picture is final, and gives how many frames that took. */
async function settle(view) {
  let frames = 0;
  for (; !view.isFinal; frames++) {
    expect(frames).toBeLessThan(100);
    await gpu.renderer.render(view);
    await gpu.renderer.finished();
  }
  return frames;
}

function abortFrame(view) {
  const { renderer } = gpu;
  renderer.beginFrame(renderer.device.createCommandEncoder());
  renderer.paint(view);
  renderer.abortFrame();
}

describe('at rest', () => {
  const REFINE = 8;
  async function resting(settings) {
    const staged = stage({ refine: REFINE, ...settings });
    const { scene, mesh, red } = staged;
    const node = scene.add({ mesh, material: red, scale: 0.7, rotation: turn(0.3) });
    await scene.ready();
    return { ...staged, node };
  }

  /** The share of each pixel that the square covers, as alpha. */
  const COVERAGE = image(SIZE, SIZE, (column, row) => {
    const [cos, sin] = [Math.cos(0.3), Math.sin(0.3)];
    let count = 0;
    for (let i = 0; i < 255; i++) {
      const [x, y] = [(column + (i + 0.5) / 255) * PIXEL - 1, 1 - (row + ((i * 0.618034) % 1)) * PIXEL];
      if (Math.max(Math.abs(x * cos + y * sin), Math.abs(y * cos - x * sin)) < 0.7) count++;
    }
    return [0, 0, 0, count];
  });

  test('the picture becomes final, and then a frame records nothing', async () => {
    const { view, aliased } = await resting();
    expect(await settle(view)).toBeGreaterThan(1);
    const picture = await view.readPixels();
    await gpu.renderer.render(view);
    expect(gpu.renderer.stats).toMatchObject({ commands: 0, uploadBytes: 0 });
    expect(countDifferent(await view.readPixels(), picture)).toBe(0);
    expect((await view.readStats()).triangles).toBe(2);
    // Samples at random places would divide the error by less than the root of their number.
    expect(errorOf(picture, COVERAGE, 3)).toBeLessThan(errorOf(await aliased(), COVERAGE, 3) / Math.sqrt(REFINE));
    expect(view.isFinal).toBe(true);
  });

  test('refineMs of 0 takes one sample in each frame, and more time takes more', async () => {
    const { view } = await resting({ refineMs: 0 });
    expect(await settle(view)).toBe(1 + REFINE);
    view.configure({ refineMs: 1e6 });
    expect(await settle(view)).toBeLessThan(REFINE / 2 + 1);
  });

  test.each([
    ['a storage texture', (texture) => texture(STORAGE)],
    ['an attachment', (texture) => texture(ATTACHMENT)],
  ])('the final picture is shown again in %s, by one command, even if it is a new one', async (_, targetOf) => {
    const { device } = gpu.renderer;
    const texture = (usage) =>
      gpu.texture({ size: [SIZE, SIZE], format: 'rgba8unorm', usage: usage | COPY_SRC | COPY_DST });
    const target = targetOf(texture);
    const { view } = await resting({ target });
    await settle(view);
    const picture = await view.readPixels();
    const scribble = new Uint8Array(SIZE * SIZE * 4).fill(99);
    device.queue.writeTexture({ texture: target }, scribble, { bytesPerRow: SIZE * 4 }, [SIZE, SIZE]);
    for (const next of [undefined, targetOf(texture)]) {
      if (next) view.setTarget(next);
      expect(view.isFinal).toBe(!next);
      await gpu.renderer.render(view);
      expect([gpu.renderer.stats.commands, view.isFinal]).toEqual([1, true]);
      expect(countDifferent(await view.readPixels(), picture, 1)).toBe(0);
    }
  });

  test("the final picture is shown again with its depth, over a host's attachments", async () => {
    const { renderer } = gpu;
    const texture = (format) => gpu.texture({ size: [SIZE, SIZE], format, usage: ATTACHMENT | COPY_SRC });
    const target = { color: texture('rgba8unorm'), depth: texture('depth32float') };
    const camera = { worldMatrix: mat4.translation([0, 0, 3]), projection: mat4.ortho(-1, 1, -1, 1, 1, 5) };
    const { view } = await resting({ target, camera });
    const overDepth = async (depthClearValue) => {
      const encoder = renderer.device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: target.color.createView(), loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: {
          view: target.depth.createView(),
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
          depthClearValue,
        },
      });
      pass.end();
      renderer.device.queue.submit([encoder.finish()]);
      view.setCamera(camera);
      await renderer.render(view);
      return view.readPixels();
    };
    let picture;
    for (let frame = 0; frame <= REFINE; frame++) picture = await overDepth(1);
    expect(view.isFinal).toBe(true);
    expect(countPixels(picture, ([, , , alpha]) => alpha > 0 && alpha < 255)).toBeGreaterThan(100);
    // The object is at a depth of a half.
    expect(countDifferent(await overDepth(0.51), picture)).toBe(0);
    expect(countPixels(await overDepth(0.49))).toBe(0);
    await renderer.render(view);
    expect(renderer.stats.commands).toBe(1);
  });

  test('any change starts it again, and the same values do not', async () => {
    const { scene, view, red, node } = await resting({ refine: 2 });
    const changes = {
      camera: () => view.setCamera({ eye: [0.1, 0, 3] }),
      setting: () => view.configure({ exposure: 2, background: [0, 0, 1] }),
      viewport: () => view.configure({ viewport: { x: 1, y: 0, width: 32, height: 32 } }),
      sun: () => scene.setLighting({ sunColor: [1, 0, 0] }),
      gradient: () => scene.setLighting({ environment: { sky: [1, 0, 0], ground: [0, 0, 1] } }),
      material: () => red.update({ baseColor: [0.5, 0.5, 0.5] }),
      transform: () => node.setTransform({ position: [0.1, 0, 0] }),
    };
    await settle(view);
    for (const [name, change] of Object.entries(changes)) {
      change();
      expect(await settle(view), name).toBeGreaterThan(1);
      change();
      expect(await settle(view), `the same ${name}`).toBe(0);
    }
    scene.time = 5;
    expect(view.isFinal).toBe(true);
    view.setTarget({ width: SIZE, height: SIZE });
    expect(await settle(view)).toBeGreaterThan(0);
    expect(countPixels(await view.readPixels())).toBe(32 * 32);
  });

  test('so do a light, and time where code reads it', async () => {
    const { scene, view, red } = await resting({ refine: 2 });
    const light = scene.addLight({ position: [0, 0, 1] });
    red.update({ surface: 'fn shade() { surface.baseColor = vec3f(0, time, 0); }' });
    await scene.ready();
    await settle(view);
    for (const change of [
      () => light.update({ intensity: 3 }),
      () => light.setTransform({ position: [0, 1, 1] }),
      () => light.remove(),
    ]) {
      change();
      expect(await settle(view)).toBeGreaterThan(1);
    }
    scene.time = 1;
    expect(await settle(view)).toBeGreaterThan(1);
    expect(middleOf(await view.readPixels())).toEqual(GREEN);
    scene.time = 1;
    expect(view.isFinal).toBe(true);
  });

  test('the final picture keeps nothing of a texture that was changed', async () => {
    const { scene, view, mesh } = stage({ refine: REFINE });
    const stripes = (pick) => scene.createTexture(image(SIZE, SIZE, (...at) => (at[pick] & 2 ? WHITE : [0, 0, 0])));
    const material = scene.createMaterial({ unlit: true, baseColorTexture: stripes(0) });
    scene.add({ mesh, material, scale: 1.1 });
    await scene.ready();
    await settle(view);
    material.update({ baseColorTexture: stripes(1) });
    await settle(view);
    const picture = await view.readPixels();
    const fresh = gpu.renderer.createView({
      ...view.settings,
      scene,
      target: { width: SIZE, height: SIZE },
      camera: FACING_QUAD,
    });
    await fresh.refine();
    expect(countDifferent(picture, await fresh.readPixels(), 1)).toBe(0);
  });

  test('an aborted frame, in motion, while refining or when final, spoils nothing', async () => {
    const { view, node, exact } = await resting({ refineMs: 0 });
    for (const before of [0, 3, 20]) {
      node.setTransform({ position: [before / 100, 0.1, 0] });
      for (let frame = 0; frame < before; frame++) await gpu.renderer.render(view);
      await gpu.renderer.finished();
      abortFrame(view);
      await settle(view);
      expect(errorOf(await view.readPixels(), await exact(), 3)).toBeLessThan(1);
    }
  });

  test.each([REFINE, 0])('view.refine gives the same picture whatever came before, with %i samples', async (refine) => {
    const { view } = await resting({ refine });
    await view.refine();
    const picture = await view.readPixels();
    expect(view.isFinal).toBe(true);
    await view.refine();
    expect(countDifferent(await view.readPixels(), picture)).toBe(0);
    await play(view, 3, (frame) => view.setCamera({ eye: [0.3 - frame / 10, 0.1, 3] }));
    view.setCamera(FACING_QUAD);
    await view.refine();
    expect(countDifferent(await view.readPixels(), picture)).toBe(0);
    await play(view, 3, (frame) => view.setCamera({ eye: [0, frame < 3 ? 0.1 : 0, 3] }));
    await settle(view);
    await view.refine();
    expect(countDifferent(await view.readPixels(), picture)).toBe(0);
  });

  test('refining starts from the smooth edges of the last picture', async () => {
    const { view, aliased } = await resting({ refine: 32, refineMs: 0 });
    await play(view, 13, (frame) => view.configure({ exposure: Math.min(frame, 12) }));
    // The first sample alone, being off centre, would be worse.
    expect(errorOf(await view.readPixels(), COVERAGE, 3)).toBeLessThan(errorOf(await aliased(), COVERAGE, 3));
  });

  test('view.refine ends with instances that compute places, which it moves once', async () => {
    const { scene, view, mesh } = stage({ refine: REFINE });
    const compute = 'fn place(index: u32) { state.size += 0.25; instance.scale = vec3f(state.size); }';
    scene.addInstances({ mesh, material: flat(scene, GREEN), count: 1, compute, state: { size: 0 } });
    for (const side of [16, 32]) {
      await view.refine();
      const picture = await view.readPixels();
      expect([countPixels(picture), countPixels(picture, ([, , , alpha]) => alpha === 255)]).toEqual([
        side ** 2,
        side ** 2,
      ]);
    }
    expect(view.isFinal).toBe(false);
  });

  test('view.refine rejects if the view is disposed of meanwhile', async () => {
    const { view } = await resting();
    const refining = view.refine();
    view.dispose();
    await expect(refining).rejects.toMatchObject({ code: 'disposed' });
  });
});

test.skipIf(TOO_SLOW)('four viewports of one target, with the default look, are as each would be alone', async () => {
  const { renderer } = gpu;
  const { scene } = gpu.stage();
  scene.add({ mesh: scene.createMesh(torus(1, 0.3)), material: scene.createMaterial({ baseColor: [0.9, 0.3, 0.1] }) });
  scene.add({ mesh: scene.createMesh(box(4, 0.2, 4)), position: [0, -0.6, 0] });
  await scene.ready();
  const target = gpu.texture({ size: [96, 96], format: 'rgba8unorm', usage: STORAGE | COPY_SRC });
  const cameras = [
    { eye: [0, 9, 0.1], orthoHeight: 4 },
    { eye: [0, 2, 9], orthoHeight: 3 },
    { eye: [-3, 3, 1] },
    { eye: [2, 2, 3] },
  ];
  const options = (i) => ({ scene, camera: cameras[i], refine: 2, refineMs: 0, background: [0, 0, i / 4] });
  const views = cameras.map((_, i) =>
    renderer.createView({
      ...options(i),
      target,
      viewport: { x: (i % 2) * 48, y: (i >> 1) * 48, width: 48, height: 48 },
    }),
  );
  for (let frame = 0; !views.every((view) => view.isFinal); frame++) {
    expect(frame).toBeLessThan(20);
    await renderer.render(views);
  }
  await renderer.render(views);
  expect(renderer.stats.commands).toBe(4);
  for (const [i, view] of views.entries()) {
    const alone = renderer.createView({ ...options(i), target: { width: 48, height: 48 } });
    await settle(alone);
    expect(countDifferent(await view.readPixels(), await alone.readPixels(), 1)).toBe(0);
  }
});
