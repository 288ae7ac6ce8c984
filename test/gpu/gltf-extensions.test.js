import { describe, expect, test } from 'vitest';
import { Anchor, LINKED, Material, Physical, State, TextureSlot } from '../../src/scene/layout.ts';
import { Light, MAX_LIGHTS, NO_FACE } from '../../src/scene/lights/layout.ts';
import { addAccessor, dataUri, encodeImage, quadGltf } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import {
  BLUE,
  countPixels,
  EMPTY,
  GREEN,
  image,
  middleOf,
  pixelAt,
  QUADRANTS,
  quadrantsOf,
  RED,
} from '../support/pictures.js';

const gpu = useRenderer();

const FRONT = { eye: [0, 0, 5], target: [0, 0, 0], orthoHeight: 2 };
const stage = (camera = FRONT) => gpu.stage({ width: 32, height: 32, camera });
const load = (scene, json) => scene.load(new TextEncoder().encode(JSON.stringify(json)));
const near = (values) => values.map((value) => expect.closeTo(value, 4));
const refusal = (code, pattern) => expect.objectContaining({ code, message: expect.stringMatching(pattern) });
const usedQuads = ({ store: { tables } }) => tables.end - tables.allocator.wasted;
const needsOf = ({ store }) => Object.keys(store.needs).filter((name) => store.needs[name] !== 0);

/** Reads records as the GPU will. */
function recordOf(struct, heap, address) {
  const at = (field) => address * 4 + struct.at[field];
  return {
    word: (field) => heap.u32[at(field)],
    floats: (field, count = 1) => [...heap.f32.subarray(at(field), at(field) + count)],
  };
}
const lightOf = (scene, index) => recordOf(Light, scene.store.lights.heap, index * Light.quads);
const materialOf = ({ store, address }) => recordOf(Material, store.tables, address);
const physicalOf = (material) => recordOf(Physical, material.store.tables, materialOf(material).word('physical'));

describe('materials', () => {
  test('only a material that uses an extension has a Physical record, and updates leave nothing behind', () => {
    const { scene } = stage();
    const texture = scene.createTexture(image(2, 2, () => RED));
    const before = usedQuads(scene);
    const material = scene.createMaterial({ ior: 1.5, sheenColor: [0, 0, 0] });
    expect(materialOf(material).word('physical')).toBe(0);

    material.update({ transmission: 1, attenuationColor: [1, Math.exp(-1), 0], attenuationDistance: 0.5 });
    const [red, green, blue] = physicalOf(material).floats('absorption', 3);
    expect([red, green, Number.isFinite(blue)]).toEqual([0, 2, true]);
    expect(physicalOf(material).floats('specularGlossiness', 4)[3]).toBe(-1);
    expect(materialOf(material).word('state')).toBe(State.MASKED | State.LAYERED | State.SHEER);
    expect(needsOf(scene)).toEqual(['masks', 'layers', 'transmission']);

    material.update({ unlit: true, sheenRoughnessTexture: { texture, uvSet: 1 }, emissiveTexture: texture });
    expect(needsOf(scene)).toEqual(['textures']);
    const slotAt = (i) =>
      recordOf(TextureSlot, scene.store.tables, materialOf(material).word('slots') + i * TextureSlot.quads);
    expect([slotAt(0).word('uvSet'), slotAt(1).word('uvSet')]).toEqual([0, 1]);

    material.dispose();
    expect([usedQuads(scene), needsOf(scene)]).toEqual([before, []]);
  });

  test.each([
    [{ ior: 0.5 }, /ior must be .* at least 1/],
    [{ sheenColor: [0, 2, 0] }, /sheenColor\[1\] must be .* from 0 to 1/],
    [{ attenuationDistance: 0 }, /attenuationDistance/],
    [{ specularGlossiness: [1, 1, 1] }, /specularGlossiness must hold 4/],
    [{ clearcoat: 1, params: { a: 1 } }, /params and buffers/],
  ])('%j is refused, and changes nothing', (options, pattern) => {
    const { scene } = stage();
    const material = scene.createMaterial();
    const before = usedQuads(scene);
    expect(() => material.update(options)).toThrow(refusal('invalid-argument', pattern));
    expect(() => scene.createMaterial(options)).toThrow(refusal('invalid-argument', pattern));
    expect([usedQuads(scene), needsOf(scene), scene.stats.materials]).toEqual([before, [], 1]);
  });

  test("a file's extensions are read and clamped, and colour and alpha share a texture", async () => {
    const json = quadGltf(dataUri(await encodeImage('png')));
    const texture = { index: 0 };
    const extensions = {
      KHR_materials_ior: { ior: 0 },
      KHR_materials_specular: { specularFactor: 1.01, specularTexture: texture, specularColorTexture: texture },
      KHR_materials_clearcoat: { clearcoatFactor: 0.5, clearcoatNormalTexture: { index: 0, scale: 2 } },
      KHR_materials_sheen: { sheenColorFactor: [1.01, 0.5, -0.01] },
      KHR_materials_transmission: { transmissionFactor: 0.25 },
      KHR_materials_volume: { thicknessFactor: 3, attenuationDistance: 0, attenuationColor: [0.5, 0.5, 0.5] },
      KHR_materials_dispersion: { dispersion: 4 },
      KHR_materials_iridescence: { iridescenceFactor: 1, iridescenceThicknessMaximum: 800 },
      KHR_materials_anisotropy: { anisotropyStrength: 0.75, anisotropyRotation: -1 },
    };
    json.materials = [{ extensions }];
    json.extensionsUsed = json.extensionsRequired = Object.keys(extensions);
    const model = await load(stage().scene, json);
    const expected = {
      ior: [0],
      specular: [1],
      clearcoat: [0.5],
      clearcoatNormalScale: [2],
      sheenColor: [1, 0.5, 0],
      transmission: [0.25],
      thickness: [3],
      absorption: [0, 0, 0],
      dispersion: [4],
      iridescenceThickness: [100, 800],
      anisotropy: [0.75],
      anisotropyRotation: [-1],
    };
    for (const [field, values] of Object.entries(expected))
      expect(physicalOf(model.materials[0]).floats(field, values.length), field).toEqual(values);
    expect([model.warnings, model.textures.length]).toEqual([[], 2]);
  });

  test('specular-glossiness replaces the core material, though the file does not require it', async () => {
    const json = quadGltf();
    json.materials[0].extensions = {
      KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [1, 0, 0, 1], glossinessFactor: 0.5 },
    };
    const [material] = (await load(stage().scene, json)).materials;
    expect(materialOf(material).floats('baseColor', 4)).toEqual([1, 0, 0, 1]);
    expect(physicalOf(material).floats('specularGlossiness', 4)).toEqual([1, 1, 1, 0.5]);
  });
});

describe('lights', () => {
  test('a light keeps its settings, and goes with its parent', () => {
    const { scene } = stage();
    const before = usedQuads(scene);
    const parent = scene.add();
    const light = scene.addLight({ parent, type: 'spot', color: [1, 0.5, 0], direction: [0, -2, 0], name: 'lamp' });
    light.update({ intensity: 4, range: 7 });
    const record = lightOf(scene, 0);
    expect(parent.find('lamp')).toBe(light);
    expect(light.settings).toMatchObject({ type: 'spot', intensity: 4, range: 7, shadow: false });
    expect([record.floats('color', 3), record.floats('direction', 3)]).toEqual([
      [4, 2, 0],
      [0, -1, 0],
    ]);
    expect([record.word('kind'), record.word('firstFace'), ...record.floats('range')]).toEqual([1, NO_FACE, 7]);
    parent.remove();
    expect([scene.store.lights.end, record.word('anchor'), usedQuads(scene)]).toEqual([0, 0, before]);
    expect(() => light.update({})).toThrow(refusal('disposed', /removed/));
  });

  test.each([
    [{ type: 'area' }, /type must be one of/],
    [{ range: 0 }, /range must be above 0/],
    [{ intensity: -1 }, /intensity/],
    [{ innerConeAngle: 1 }, /cannot be above outerConeAngle/],
    [{ direction: [0, 0, 0] }, /all zeros/],
    [{ type: 'directional', shadow: true }, /scene's sun/],
  ])('%j is refused, and changes nothing', (options, pattern) => {
    const { scene } = stage();
    const light = scene.addLight();
    const { settings } = light;
    expect(() => light.update(options)).toThrow(refusal('invalid-argument', pattern));
    expect(() => scene.addLight(options)).toThrow(refusal('invalid-argument', pattern));
    expect([scene.children.length, scene.store.lights.end, light.settings]).toEqual([1, 1, settings]);
  });

  test('bulk lights move without touching the tables, and keep their precision far away', async () => {
    const { scene, view } = stage();
    const { lights, tables, spaces } = scene.store;
    const far = 1e8;
    const set = scene.addLights({
      count: 2,
      positions: [0, 0, 0, far, 0, 0],
      colors: [1, 0, 0, 0, 1, 0],
      intensity: 2,
    });
    await gpu.shoot(view);
    const { version, shadowVersion } = lights;
    set.setPositions([1, 2, 3, far + 0.001, 0, 0]);
    set.setDirections([3, 0, 4], 1);
    set.update({ intensity: 3 });
    expect([tables.changed, lights.version > version, lights.shadowVersion]).toEqual([false, true, shadowVersion]);
    const record = lightOf(scene, 1);
    expect(spaces.anchor(record.word('anchor')).pivot[0] + record.floats('position')[0]).toBeCloseTo(far + 0.001, 6);
    expect([...record.floats('color', 3), ...record.floats('direction', 3)]).toEqual(near([0, 3, 0, 0.6, 0, 0.8]));

    expect(() => set.setPositions([0, 0, 0, 0, NaN, 0])).toThrow(/positions\[4\]/);
    expect(() => set.setPositions([0, 0, 0], 2)).toThrow(/at most 0 lights/);
    expect(() => set.update({ shadow: true })).toThrow(/use scene.addLight/);
    expect(lightOf(scene, 0).floats('position', 3)).toEqual([1, 2, 3]);
  });

  test('the buffer is uploaded once for each change', async () => {
    const { lights } = stage().scene.store;
    const { renderer } = gpu;
    const range = lights.allocate(3);
    const bytesOfFrame = async () => {
      const encoder = renderer.device.createCommandEncoder();
      renderer.beginFrame(encoder);
      expect(lights.flush()).toBe(lights.flush());
      const fence = renderer.endFrame();
      renderer.device.queue.submit([encoder.finish()]);
      await renderer.device.queue.onSubmittedWorkDone();
      renderer.frameComplete(fence);
      return renderer.stats.uploadBytes;
    };
    expect([await bytesOfFrame(), await bytesOfFrame()]).toEqual([3 * Light.words * 4, 0]);
    lights.touch(range, 1, 1);
    expect(await bytesOfFrame()).toBe(Light.words * 4);
  });

  test('shadow faces stay in a row, up to their limit', () => {
    const { scene } = stage();
    const { lights } = scene.store;
    const point = scene.addLight({ shadow: true });
    const spot = scene.addLight({ type: 'spot', shadow: true });
    expect([lights.faces, lightOf(scene, 1).word('firstFace')]).toEqual([[0, 0, 0, 0, 0, 0, 1], 6]);
    point.update({ shadow: false });
    expect([lights.faces, lightOf(scene, 0).word('firstFace'), lightOf(scene, 1).word('firstFace')]).toEqual([
      [1],
      NO_FACE,
      0,
    ]);
    const { shadowVersion } = lights;
    point.update({ intensity: 2 });
    expect(lights.shadowVersion).toBe(shadowVersion);

    for (let i = 0; i < 10; i++) scene.addLight({ type: 'spot', outerConeAngle: 1.1, shadow: true });
    expect(() => scene.addLight({ shadow: true })).toThrow(refusal('limit', /67 shadow faces/));
    expect(() => spot.update({ type: 'point' })).toThrow(refusal('limit', /66 shadow faces/));
    expect([lights.faces.length, lights.end, spot.settings.type]).toEqual([61, 12, 'spot']);
  });

  test('the limit counts lights, and not the holes between them', () => {
    const { scene } = stage();
    const add = (count) => scene.addLights({ count, positions: new Float32Array(count * 3) });
    const first = add(10);
    const lamp = scene.addLight({ type: 'spot', shadow: true });
    first.remove();
    add(MAX_LIGHTS - 1);
    lamp.update({ intensity: 5 });
    expect([scene.store.lights.faces, lightOf(scene, 0).floats('color')]).toEqual([[0], [5]]);
    expect(() => scene.addLight()).toThrow(refusal('limit', /16385 lights/));
    expect(scene.children.length).toBe(2);
  });

  test("a file's light follows a node that has nothing else, and goes with the model", async () => {
    const { scene, view } = stage();
    const before = usedQuads(scene);
    const json = quadGltf();
    json.extensions = {
      KHR_lights_punctual: { lights: [{ type: 'spot', name: 'beam', spot: { outerConeAngle: 1.6 } }] },
    };
    json.nodes = [{ name: 'arm', extensions: { KHR_lights_punctual: { light: 0 } } }];
    const input = addAccessor(json, Float32Array.of(0, 1), 'SCALAR');
    const output = addAccessor(json, Float32Array.of(0, 0, 0, 1, 0, 0), 'VEC3');
    json.animations = [
      { samplers: [{ input, output }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
    ];
    const model = await load(scene, json);
    const [light] = model.lights;
    expect([light.name, light.parent.name, light.settings.outerConeAngle]).toEqual(['beam', 'arm', Math.PI / 2]);
    model.play();
    await gpu.shoot(view);
    expect(recordOf(Anchor, scene.store.tables, lightOf(scene, 0).word('anchor')).word('cell')).toBe(LINKED);
    model.dispose();
    expect([scene.store.lights.end, usedQuads(scene)]).toEqual([0, before]);

    json.nodes[0].extensions.KHR_lights_punctual.light = 3;
    await expect(load(scene, json)).rejects.toThrow(refusal('invalid-file', /node 0: light 3 does not exist/));
  });
});

describe('variants', () => {
  /** Green by default, red, and textured through the file's third set of coordinates. */
  async function variedQuad() {
    const json = quadGltf(dataUri(await encodeImage('png')));
    const unlit = (pbrMetallicRoughness) => ({ pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} } });
    json.materials = [
      unlit({ baseColorFactor: [0, 1, 0, 1] }),
      unlit({ baseColorFactor: [1, 0, 0, 1] }),
      unlit({ baseColorTexture: { index: 0, texCoord: 2 } }),
    ];
    json.extensions = {
      KHR_materials_variants: { variants: [{ name: 'red' }, { name: 'tiled' }, { name: 'unused' }] },
    };
    const [primitive] = json.meshes[0].primitives;
    primitive.attributes = { POSITION: primitive.attributes.POSITION, TEXCOORD_2: primitive.attributes.TEXCOORD_0 };
    const mappings = [0, 1].map((variant) => ({ material: variant + 1, variants: [variant] }));
    primitive.extensions = { KHR_materials_variants: { mappings } };
    return json;
  }

  test('a model changes its materials, and a crowd keeps those that it was made with', async () => {
    const { scene, view } = stage();
    const model = await load(scene, await variedQuad());
    const shown = async (variant) => {
      model.setVariant(variant);
      return quadrantsOf(await gpu.shoot(view));
    };
    expect([model.variants, model.warnings]).toEqual([['red', 'tiled', 'unused'], []]);
    expect(await shown('tiled')).toEqual(QUADRANTS);
    expect((await shown('unused'))[0]).toEqual(GREEN);
    expect((await shown(0))[0]).toEqual(RED);
    const crowd = model.addInstances({ count: 1, position: [0, 1, 1] });
    expect(await shown(null)).toEqual([RED, RED, GREEN, GREEN]);
    crowd.dispose();
    model.dispose();
    expect(scene.stats.materials).toBe(0);
    expect(() => model.setVariant(0)).toThrow(refusal('disposed', /removed/));
  });

  test('a node that has taken the place of a removed one keeps its material', async () => {
    const { scene, view } = stage();
    const model = await load(scene, await variedQuad());
    model.find('quad').remove();
    scene.add({ mesh: model.meshes[0], material: scene.createMaterial({ baseColor: [0, 0, 1], unlit: true }) });
    model.setVariant('red');
    expect(middleOf(await gpu.shoot(view))).toEqual(BLUE);
  });

  test('a variant that is not there is named', async () => {
    const { scene } = stage();
    const json = await variedQuad();
    const model = await load(scene, json);
    for (const variant of ['blue', 3, -1, undefined])
      expect(() => model.setVariant(variant)).toThrow(refusal('invalid-argument', /it has "red", "tiled", "unused"/));
    json.extensions.KHR_materials_variants.variants.length = 1;
    await expect(load(scene, json)).rejects.toThrow(refusal('invalid-file', /primitive 0: variant 1 does not exist/));
  });
});

test('a hidden node hides the meshes and lights below it, and keeps its nodes and cameras', async () => {
  const { scene, view } = stage({ ...FRONT, orthoHeight: 8 });
  const json = quadGltf();
  const visible = (value) => ({ KHR_node_visibility: { visible: value } });
  json.extensionsRequired = ['KHR_node_visibility'];
  json.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
  json.cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
  json.scenes[0].nodes = [0, 1];
  json.nodes = [
    { mesh: 0, translation: [-2, 0, 0], extensions: visible(true) },
    { children: [2], translation: [2, 0, 0], extensions: visible(false) },
    { name: 'inner', mesh: 0, camera: 0, extensions: { ...visible(true), KHR_lights_punctual: { light: 0 } } },
  ];
  const model = await load(scene, json);
  const picture = await gpu.shoot(view);
  expect([pixelAt(picture, 8, 16), pixelAt(picture, 24, 16)]).toEqual([GREEN, EMPTY]);
  expect([model.bounds().max[0], model.lights, model.cameras[0].eye]).toEqual([-1, [], [2, 0, 0]]);
  expect(model.find('inner').name).toBe('inner');
});

test("a file's cameras follow their nodes, whatever their scale", async () => {
  const { scene, view } = stage();
  const json = quadGltf();
  json.cameras = [
    { type: 'perspective', name: 'wide', perspective: { yfov: Math.PI / 2, znear: 0.5 } },
    { type: 'orthographic', name: 'flat', orthographic: { xmag: 4, ymag: 4, znear: 0, zfar: 9 } },
    { type: 'perspective' },
  ];
  json.nodes.push(...json.cameras.map((_, camera) => ({ camera, translation: [0, 0, 2], scale: [3, 3, 3] })));
  json.nodes[2].name = 'plan';
  json.scenes[0].nodes = [0, 1, 2, 3];
  const model = await load(scene, json);
  expect(model.warnings).toEqual([expect.stringMatching(/node 3 loses its camera: yfov/)]);
  model.root.setTransform({ position: [10, 0, 0], rotation: [0, 1, 0, 1] });
  const [wide, plan] = model.cameras;
  const pose = { eye: near([12, 0, 0]), target: near([10, 0, 0]), up: near([0, 1, 0]), projection: null };
  expect(wide).toEqual({ ...pose, name: 'wide', fov: 90, orthoHeight: null, near: 0.5 });
  expect(plan).toMatchObject({ ...pose, name: 'plan', orthoHeight: 8 });
  for (const [camera, side] of [
    [plan, 8],
    [wide, 16],
  ]) {
    view.setCamera(camera);
    expect(countPixels(await gpu.shoot(view))).toBe(side * side);
  }
  model.find('plan').remove();
  expect(model.cameras.map(({ name }) => name)).toEqual(['wide']);
});
