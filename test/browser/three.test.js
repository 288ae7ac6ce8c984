import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { projectFile, useChromium } from '../support/chromium.js';
import { BLUE, countDifferent, countPixels, GREEN, meanError, pixelAt, RED } from '../support/pictures.js';
import { useServer } from '../support/server.js';

const imports = {
  drawless: '/dist/browser/index.js',
  'drawless/three': '/dist/browser/three.js',
  'three/webgpu': '/node_modules/three/build/three.webgpu.js',
};
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module" src="/page.js"></script>`;
const FILES = { '/index.html': PAGE, '/page.js': readFileSync('test/support/three-page.js') };
const server = useServer((path) => FILES[path] ?? projectFile(path));
const browser = useChromium();
let loadedFor;

/** Runs `script(app, argument)` in the page, and returns each `app.compare()`, and what the script returned. */
async function run(script, parameters = {}, argument = undefined) {
  const [given, more] = [parameters, argument].map((value) => JSON.stringify(value));
  // A renderer with reversed depth changes a camera that three.js shares with all others on the page.
  if (loadedFor !== given) await browser.page.goto(`${server.url}/index.html`);
  loadedFor = given;
  const { pairs, result } = await browser.page.evaluate(
    `stage(${given}).then(async (app) => ({ result: await (${script})(app, ${more}), pairs: app.pairs }))`,
  );
  return Object.assign(pairs, { result });
}

/** The share of pixels that may differ: the two place edges, and filter textures, a little differently. */
const EDGE_SHARE = 0.005;

function expectAlike({ ours, theirs }, tolerance = 3) {
  expect(countPixels(theirs)).toBeGreaterThan(theirs.width * theirs.height * 0.9);
  expect(countDifferent(ours, theirs, tolerance)).toBeLessThan(ours.width * ours.height * EDGE_SHARE);
}

/** Each picture is three.js's own, and not the one before. */
function expectFollowed(pairs) {
  pairs.forEach((pair, i) => {
    expectAlike(pair);
    if (i > 0) expect(countDifferent(pair.ours, pairs[i - 1].ours, 3), `step ${i}`).toBeGreaterThan(200);
  });
}

test('Basic, Lambert and Phong materials look as in three.js, which draws none of them', async () => {
  const [pair] = await run(async (app) => {
    const color = 0xd06030;
    [
      flat(color),
      new THREE.MeshBasicNodeMaterial({ color }),
      new THREE.MeshLambertMaterial({ color }),
      new THREE.MeshLambertNodeMaterial({ color: 0x3060d0, emissive: 0x004000, emissiveIntensity: 2 }),
      new THREE.MeshPhongMaterial({ color }),
      new THREE.MeshPhongNodeMaterial({ color, specular: 0x808080, shininess: 8 }),
      new THREE.MeshLambertMaterial({ color, flatShading: true }),
      new THREE.MeshLambertMaterial({ color, side: THREE.BackSide }),
    ].map((material, i) => app.put(i, ball(material)));
    app.put(8, tile(new THREE.MeshLambertMaterial({ side: THREE.DoubleSide }))).rotation.y = 3;
    app.put(9, tile(flat(color))).rotation.y = 3;
    app.put(10, ball(new THREE.MeshLambertMaterial())).scale.set(-1, 0.5, 1);
    await app.start();
    await app.compare();
  });
  expectAlike(pair);
  expect(pair).toMatchObject({ taken: 11, left: [], missing: [] });
  expect(pair.theirs.draws - pair.ours.draws).toBe(10);
});

// three.js roughens a surface by how much its normal turns in a pixel, and Drawless does not, so these are flat.
test('Standard and Physical materials look as in three.js, under each kind of light', async () => {
  const pairs = await run(async (app) => {
    const kinds = ['Standard', 'StandardNode', 'Physical', 'PhysicalNode'].map((kind) => THREE[`Mesh${kind}Material`]);
    const aoMap = new THREE.CanvasTexture(quadrants());
    for (let i = 0; i < 12; i++) {
      const color = [0xd06030, 0xffffff, 0x3060d0, 0x404040][i % 4];
      const finish = { roughness: [1, 0.6, 0.3][i % 3], metalness: (i >> 2) / 2, aoMap: i % 5 === 0 ? aoMap : null };
      app
        .put(i, tile(new kinds[i % 4]({ color, ...finish })))
        .rotation.set((i >> 2) * 0.3 - 0.5, (i % 4) * 0.4 - 0.4, 0);
    }
    const at = (light, ...position) => {
      light.position.set(...position);
      app.root.add(light);
    };
    await app.start();
    for (const change of [
      () => {},
      () => at(new THREE.DirectionalLight(0x00ff00, 1), -2, 0, 1),
      () => at(new THREE.PointLight(0xff0000, 8, 5), 1, -1, 1.5),
      () => at(new THREE.SpotLight(0x0000ff, 30, 0, 0.5, 0.4, 1), -1, 1, 4),
      () => at(new THREE.HemisphereLight(0xffff00, 0x000040, 1), 1, 0, 0),
    ]) {
      change();
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs.at(-1)).toMatchObject({ taken: 12, missing: [] });
});

test('more lit materials add no commands', async () => {
  const [few, many] = await run(async (app) => {
    const kinds = [THREE.MeshLambertMaterial, THREE.MeshPhongMaterial, THREE.MeshStandardMaterial];
    const add = (i) => app.put(i, tile(new kinds[i % 3]({ color: i * 0x151005 })));
    add(0);
    await app.start();
    await app.compare();
    await app.compare();
    for (let i = 1; i < 12; i++) add(i);
    await app.compare();
    await app.compare();
    app.pairs = [app.pairs[1], app.pairs[3]];
  });
  expectAlike(many);
  expect(many.stats).toMatchObject({ materials: 12, commands: few.stats.commands });
});

test('maps keep their colour space, flip, wrap, transform and channel', async () => {
  const [pair] = await run(async (app) => {
    const canvas = quadrants();
    const element = Object.assign(new Image(), { src: canvas.toDataURL() });
    await element.decode();
    const { data } = canvas.getContext('2d').getImageData(0, 0, 32, 32);
    const common = { colorSpace: THREE.SRGBColorSpace, needsUpdate: true };
    const first = Object.assign(new THREE.CanvasTexture(canvas), common);
    const like = (changes) => Object.assign(first.clone(), changes);
    const v2 = (x, y) => new THREE.Vector2(x, y);
    [
      { map: first },
      { map: like({ flipY: false }) },
      { map: like({ colorSpace: THREE.NoColorSpace }) },
      {
        map: like({
          wrapS: THREE.RepeatWrapping,
          wrapT: THREE.MirroredRepeatWrapping,
          repeat: v2(1.2, 1.1),
          offset: v2(0.4, 0.3),
        }),
      },
      { map: like({ rotation: 0.5, center: v2(0.5, 0.3), repeat: v2(0.7, 0.7) }) },
      { map: Object.assign(new THREE.Texture(element), common) },
      { map: Object.assign(new THREE.Texture(await createImageBitmap(canvas)), common) },
      { map: Object.assign(new THREE.DataTexture(new Uint8Array(data), 32, 32), common) },
      { map: first, alphaTest: 0.5 },
      { map: like({ channel: 1 }) },
      { emissiveMap: first, emissive: 0xffffff, color: 0 },
      { aoMap: like({ colorSpace: THREE.NoColorSpace }), aoMapIntensity: 0.8 },
    ].forEach((options, i) => {
      const { geometry } = app.put(i, tile(new THREE.MeshLambertMaterial(options)));
      geometry.setAttribute('uv1', new THREE.Float32BufferAttribute([1, 1, 1, 0, 0, 1, 0, 0], 2));
    });
    await app.start();
    await app.compare();
  });
  expect(pair).toMatchObject({ taken: 12, left: [] });
  expectAlike(pair, 8);
});

test('normal and roughness maps point the same way', async () => {
  const [pair] = await run(async (app) => {
    const texels = [200, 128, 220, 255, 128, 210, 220, 255, 60, 128, 220, 255, 128, 40, 220, 255];
    const map = (flipY) =>
      Object.assign(new THREE.DataTexture(new Uint8Array(texels), 2, 2), { flipY, needsUpdate: true });
    const bumpy = (flipY, y) =>
      tile(new THREE.MeshLambertMaterial({ normalMap: map(flipY), normalScale: new THREE.Vector2(1, y) }));
    app.put(0, bumpy(true, 1));
    app.put(1, bumpy(false, -1));
    app.put(2, bumpy(false, 1)).geometry.computeTangents();
    app.put(3, bumpy(true, 1)).geometry.computeTangents();
    app.put(4, bumpy(false, 1)).name = 'upside down';
    const both = map(false);
    app.put(5, ball(new THREE.MeshStandardMaterial({ roughnessMap: both, roughness: 0.9 })));
    app.put(6, ball(new THREE.MeshStandardMaterial({ roughnessMap: both, metalnessMap: both, metalness: 0.2 })));
    await app.start();
    await app.compare();
  });
  expect(pair).toMatchObject({ taken: 6, left: [expect.stringMatching(/^upside down: its normalMap's/)] });
  expectAlike(pair, 12);
});

test('groups, draw ranges, packed attributes and vertex colours are read, and what is shared is copied once', async () => {
  const [pair] = await run(async (app) => {
    const colors = [0xff0000, 0x00ff00, 0x0000ff].map((color) => flat(color));
    const box = new THREE.BoxGeometry(0.9, 0.9, 0.9);
    for (const cell of [0, 1, 2]) app.put(cell, new THREE.Mesh(box, [...colors, ...colors])).rotation.set(cell, 0.6, 0);
    app.put(3, ball(colors[0])).geometry.setDrawRange(300, 601);
    const packed = new THREE.InterleavedBuffer(
      Int16Array.from([-2, -2, 0, 0, 3, 0, 0, 0, 2, -2, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0], (n) => n * 10000),
      8,
    );
    const triangle = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.InterleavedBufferAttribute(packed, 3, 0, true))
      .setAttribute('color', new THREE.InterleavedBufferAttribute(packed, 3, 4, true));
    app.put(4, new THREE.Mesh(triangle, flat(0xffffff, { vertexColors: true })));
    app.put(5, new THREE.Mesh(triangle, colors[1]));
    await app.start();
    await app.compare();
  });
  expectAlike(pair);
  expect(pair).toMatchObject({ taken: 6, left: [], stats: { meshes: 9, materials: 4 } });
});

test('lines and points are drawn where three.js draws them', async () => {
  const [pair] = await run(async (app) => {
    app.camera = new THREE.OrthographicCamera(0, 160, 120, 0, -1, 1);
    const through = (y) =>
      new THREE.BufferGeometry().setFromPoints(
        [
          [10, 0],
          [70, 0],
          [70, 20],
          [140, 20],
        ].map(([x, up]) => new THREE.Vector3(x + 0.5, y + up + 0.5, 0)),
      );
    app.root.add(
      new THREE.Line(through(10), new THREE.LineBasicMaterial({ color: 0xff0000 })),
      new THREE.LineSegments(through(45), new THREE.LineBasicMaterial({ color: 0x00ff00 })),
      new THREE.Points(through(80), new THREE.PointsMaterial({ color: 0x0000ff })),
    );
    await app.start();
    await app.compare();
  });
  expect(pair.taken).toBe(3);
  expect(countPixels(pair.ours, (pixel) => pixel.join() === BLUE.join())).toBe(4);
  // The ends of the five segments.
  expect(countDifferent(pair.ours, pair.theirs, 1)).toBeLessThanOrEqual(10);
});

test('transforms, visibility, layers, the hierarchy, materials and textures follow', async () => {
  const pairs = await run(async (app) => {
    const group = app.put(5, new THREE.Group());
    const [a, b] = [ball(new THREE.MeshLambertMaterial()), app.put(2, tile(flat(0x00ff00)))];
    group.add(a);
    const canvas = quadrants();
    await app.start();
    for (const change of [
      () => {},
      () => group.position.set(1, -1, 1),
      () => (group.visible = false),
      () => (group.visible = true),
      () => b.layers.set(1),
      () => app.camera.layers.enable(1),
      () => app.put(0, ball(flat(0xff0000))),
      () => app.put(8, a),
      () => a.material.color.set(0x0000ff),
      () => app.sun.position.set(-3, -2, 1),
      () => (a.material = flat(0xffff00)),
      () => Object.assign(a.material, { transparent: true, opacity: 0.3, needsUpdate: true }),
      () => Object.assign(a.material, { transparent: false, needsUpdate: true }),
      () => (b.material = flat(0xffffff, { map: new THREE.CanvasTexture(canvas) })),
      () => {
        canvas.getContext('2d').fillRect(0, 0, 32, 32);
        b.material.map.needsUpdate = true;
      },
      () => (a.geometry = new THREE.BoxGeometry(2, 2)),
      () => (a.material.visible = false),
      () => app.root.clear(),
    ]) {
      change();
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs.map(({ taken }) => taken).join('')).toBe('221212333332333330');
  expect(pairs.at(-1).stats).toMatchObject({ instances: 0, meshes: 0, materials: 0 });
});

test('geometry that changes goes to three.js, and comes back once it is still', async () => {
  const pairs = await run(async (app) => {
    const { geometry } = app.put(5, tile(flat(0xff0000)));
    await app.start();
    geometry.scale(2, 2, 2);
    await app.compare();
    for (let i = 0; i < 60; i++) app.draw();
    await app.compare();
  });
  for (const pair of pairs) expectAlike(pair);
  expect(pairs.map(({ left }) => left)).toEqual([['Mesh: its geometry is changing'], []]);
});

test("an InstancedMesh's matrices, colours and count follow", async () => {
  const pairs = await run(async (app) => {
    const set = app.put(4, new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial(), 4));
    set.frustumCulled = false;
    const place = (y) => {
      for (let i = 0; i < 4; i++)
        set.setMatrixAt(i, new THREE.Matrix4().makeRotationY(i).setPosition(i * 1.5, y * i, 0));
      set.instanceMatrix.needsUpdate = true;
    };
    const tint = (hue) => {
      for (let i = 0; i < 4; i++) set.setColorAt(i, new THREE.Color().setHSL(hue + i / 4, 0.7, 0.5));
      set.instanceColor.needsUpdate = true;
    };
    place(0);
    tint(0);
    await app.start();
    for (const change of [
      () => {},
      () => place(0.4),
      () => tint(0.4),
      () => (set.count = 2),
      () => (set.count = 4),
      () => (set.visible = false),
      () => Object.assign(set, { visible: true }).rotateZ(-0.5),
    ]) {
      change();
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs.map(({ taken }) => taken).join('')).toBe('1111101');
});

test("a BatchedMesh's instances follow", async () => {
  const pairs = await run(async (app) => {
    const batch = app.put(4, new THREE.BatchedMesh(5, 1000, 3000, new THREE.MeshLambertMaterial()));
    const shapes = [new THREE.BoxGeometry(), new THREE.SphereGeometry(0.7, 12, 8)].map((shape) =>
      batch.addGeometry(shape),
    );
    const add = (i) => {
      const id = batch.addInstance(shapes[i % 2]);
      batch.setMatrixAt(id, new THREE.Matrix4().makeTranslation(i * 1.5, 0, 0));
      batch.setColorAt(id, new THREE.Color().setHSL(i / 4, 0.7, 0.5));
    };
    [0, 1, 2].forEach(add);
    await app.start();
    for (const change of [
      () => {},
      () => add(3),
      () => batch.setVisibleAt(1, false),
      () => batch.setGeometryIdAt(0, shapes[1]),
      () => batch.deleteInstance(2),
      () => batch.setMatrixAt(3, new THREE.Matrix4().makeTranslation(2, 1, 0)),
    ]) {
      change();
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs.map(({ taken }) => taken).join('')).toBe('111111');
});

test('what would look wrong is drawn by three.js, and named once', async () => {
  const pairs = await run(async (app) => {
    const morphed = ball(flat(0xff00ff));
    morphed.geometry.morphAttributes.position = [morphed.geometry.attributes.position.clone()];
    morphed.updateMorphTargets();
    const skinned = new THREE.SkinnedMesh(new THREE.PlaneGeometry(), flat(0x00ffff));
    skinned.geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(new Uint16Array(16), 4));
    skinned.geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(new Float32Array(16).fill(0.25), 4));
    skinned.add(new THREE.Bone()).bind(new THREE.Skeleton(skinned.children.slice()));
    const clipped = Object.assign(new THREE.ClippingGroup(), {
      clippingPlanes: [new THREE.Plane(new THREE.Vector3(0, 1, 0))],
    });
    const objects = {
      glass: ball(flat(0xff0000, { transparent: true, opacity: 0.5 })),
      morphed,
      skinned,
      coded: ball(new THREE.MeshBasicNodeMaterial({ colorNode: THREE.TSL.uv() })),
      clipped: clipped.add(ball(flat(0x00ff00))),
      coated: ball(new THREE.MeshPhysicalMaterial({ clearcoat: 1 })),
      toon: ball(new THREE.MeshToonMaterial()),
      sprite: new THREE.Sprite(),
      loading: tile(flat(0xffffff, { map: new THREE.Texture() })),
      chosen: ball(flat(0x0000ff)),
    };
    Object.entries(objects).map(([name, object], i) => app.put(i, Object.assign(object, { name })));
    objects.glass.add(ball(flat(0xffff00)).translateX(0.5));
    await app.start({ leave: ({ name }) => name === 'chosen' });
    await app.compare();
    await app.compare();
    return app.notices;
  });
  expectAlike(pairs[0]);
  expect(pairs[0].taken).toBe(1);
  expect(pairs[0].left).toEqual([
    'glass: its material is transparent',
    'morphed: it has morph targets',
    'skinned: it is skinned',
    'coded: its material has colorNode',
    'clipped: it is a ClippingGroup',
    'coated: its material has clearcoat',
    'toon: its material is a MeshToonMaterial',
    'sprite: it is a Sprite',
    'loading: its map has not loaded',
    'chosen: the option leave chose it',
  ]);
  expect(pairs.result).toEqual(pairs[0].left.slice(0, -1).map((line) => line.split(': ')[1]));
});

test("Drawless's objects cast three.js's shadows, and what it cannot light stays with three.js", async () => {
  const [shadowed, received, lit] = await run(async (app) => {
    app.renderer.shadowMap.enabled = true;
    app.sun.castShadow = true;
    const caster = Object.assign(ball(flat(0xff0000)).translateZ(1.5), { castShadow: true, name: 'caster' });
    const wall = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshLambertMaterial());
    app.root.add(caster);
    app.scene.add(Object.assign(wall, { receiveShadow: true }));
    await app.start();
    await app.compare();
    caster.receiveShadow = true;
    await app.compare();
    app.scene.environmentNode = THREE.TSL.vec3(0.1);
    await app.compare();
  });
  expectAlike(shadowed);
  expect(pixelAt(shadowed.ours, 62, 86)[0]).toBeLessThan(pixelAt(shadowed.ours, 140, 86)[0] - 50);
  expect(shadowed).toMatchObject({ taken: 1, missing: [] });
  for (const pair of [received, lit]) expectAlike(pair);
  expect([...received.left, ...lit.left]).toEqual([
    expect.stringMatching(/^caster: it receives shadows/),
    expect.stringMatching(/has an environment/),
  ]);
});

test('when told to approximate, it names what does not reach its objects', async () => {
  const [lit] = await run(async (app) => {
    app.renderer.shadowMap.enabled = true;
    app.sun.castShadow = true;
    app.root.add(Object.assign(ball(flat(0xff0000)), { receiveShadow: true, name: 'caster' }));
    app.root.add(Object.assign(new THREE.SpotLight(), { map: new THREE.CanvasTexture(quadrants()) }));
    app.scene.environmentNode = THREE.TSL.vec3(0.1);
    await app.start({ approximate: true });
    await app.compare();
  });
  expect(lit.missing).toEqual([
    "Scene: the scene's environment does not light what Drawless draws",
    'caster: shadows do not fall on what Drawless draws',
    'SpotLight: a SpotLight with a map, a node or a shape does not light what Drawless draws',
  ]);
});

test("three.js's fog, tone mapping and post-processing apply", async () => {
  const pairs = await run(async (app) => {
    for (let i = 0; i < 8; i++) app.put(i, ball(new THREE.MeshLambertMaterial({ color: 0xff8040 }))).position.z = -i;
    app.put(9, ball(flat(0x00ff00, { fog: false })));
    await app.start();
    const post = new THREE.RenderPipeline(app.renderer, THREE.TSL.pass(app.scene, app.camera).bgra);
    for (const change of [
      () => (app.scene.fog = new THREE.Fog(0x8080ff, 4, 12)),
      () => (app.scene.fog = new THREE.FogExp2(0xffffff, 0.1)),
      () => {
        app.renderer.toneMapping = THREE.ReinhardToneMapping;
        app.sun.intensity = 20;
      },
      () => (app.draw = () => post.render()),
    ]) {
      change();
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs[3]).toMatchObject({ taken: 8, left: ['Mesh: its material ignores the fog'] });
});

test('sizes, pixel ratios, viewports and many renders in one tick each get their own picture', async () => {
  const pairs = await run(async (app) => {
    const { renderer, scene, camera } = app;
    const mesh = app.put(5, ball(flat(0xff0000)));
    await app.start();
    await app.compare();
    renderer.setDrawingBufferSize(101, 77, 1.5);
    await app.compare();
    renderer.setDrawingBufferSize(160, 120, 1);
    const cameras = [camera, camera.clone().translateY(1)];
    renderer.autoClear = false;
    app.draw = () => {
      renderer.setScissorTest(true);
      for (let i = 0; i < 12; i++) {
        const area = [(i % 4) * 40, (i >> 2) * 40, 40, 40 - (i % 3)];
        renderer.setViewport(...area);
        renderer.setScissor(...area);
        mesh.position.x = i / 3 - 2;
        renderer.render(scene, cameras[i % 2]);
      }
    };
    await app.compare();
  });
  for (const pair of pairs) expectAlike(pair);
  expect(pairs.map(({ ours, taken }) => [ours.width, taken])).toEqual([
    [160, 1],
    [151, 1],
    [160, 1],
  ]);
});

test('a pass that Drawless cannot draw goes to three.js whole', async () => {
  const pairs = await run(async (app) => {
    app.put(5, ball(flat(0xff0000)));
    await app.start();
    await app.renderer.compileAsync(app.scene, app.camera);
    app.scene.overrideMaterial = new THREE.MeshNormalMaterial();
    await app.compare();
    app.scene.overrideMaterial = null;
    app.camera.projectionMatrix.elements[2] = 0.01;
    await app.compare();
    app.camera.updateProjectionMatrix();
    await app.compare();
  });
  for (const pair of pairs) expectAlike(pair);
  expect(pairs.map(({ left }) => left)).toEqual([
    ['Group: the scene has an overrideMaterial'],
    [expect.stringMatching(/^Group: projection must be .* no oblique plane/)],
    [],
  ]);
});

test('so do passes with several outputs or cameras, a clipped root, and renders past the limit in flight', async () => {
  const pairs = await run(async (app) => {
    const { renderer, scene, camera, root, draw } = app;
    const { pass, mrt, output, normalView } = THREE.TSL;
    app.put(5, ball(new THREE.MeshLambertMaterial()));
    await app.start();
    const normals = pass(scene, camera).setMRT(mrt({ output, normalView })).getTextureNode('normalView');
    const post = new THREE.RenderPipeline(renderer, THREE.TSL.vec4(normals.rgb, 1));
    app.draw = () => post.render();
    await app.compare();
    const eyes = new THREE.ArrayCamera([Object.assign(camera.clone(), { viewport: new THREE.Vector4(0, 0, 80, 60) })]);
    app.draw = () => renderer.render(scene, eyes);
    await app.compare();
    app.draw = draw;
    const clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 1, 0))];
    scene.add(Object.assign(new THREE.ClippingGroup(), { clippingPlanes }).add(root));
    await app.compare();
    scene.add(root);
    renderer.setSize(8, 6);
    for (let i = 0; i < 257; i++) draw();
    return app.notices;
  });
  for (const pair of pairs) expectAlike(pair);
  expect(pairs.result).toEqual([
    'the pass has several outputs (MRT)',
    'the camera is an ArrayCamera',
    'it is inside a ClippingGroup',
    '256 renders are waiting for the GPU',
  ]);
});

test('a frozen subtree is not read until it is frozen again or thawed, and keeps what three.js draws', async () => {
  const pairs = await run(async (app) => {
    const group = new THREE.Group();
    app.root.add(group);
    const mesh = app.put(0, ball(flat(0xff0000)), group);
    app.put(11, ball(flat(0x00ff00, { transparent: true })), group);
    const takeover = await app.start();
    for (const change of [
      () => takeover.freeze(group),
      () => mesh.translateX(2),
      () => takeover.freeze(group),
      () => (group.visible = false),
      () => (group.visible = true),
      () => takeover.thaw(group),
      () => mesh.translateX(2),
    ]) {
      change();
      await app.compare();
    }
  });
  expect(countDifferent(pairs[1].ours, pairs[0].ours)).toBe(0);
  expect(countDifferent(pairs[1].ours, pairs[1].theirs)).toBeGreaterThan(500);
  for (const pair of pairs.toSpliced(1, 1)) expectAlike(pair);
});

test('an LOD shows the level that three.js picks', async () => {
  const pairs = await run(async (app) => {
    app.root.add(new THREE.LOD().addLevel(ball(flat(0xff0000)), 0).addLevel(ball(flat(0x00ff00)), 7));
    (await app.start()).freeze();
    await app.compare();
    app.camera.position.z = 8;
    await app.compare();
  });
  expect(pairs.map(({ ours, taken }) => [pixelAt(ours, 80, 60), taken])).toEqual([
    [RED, 1],
    [GREEN, 1],
  ]);
});

test('two takeovers share depth, and a render inside a render has a picture of its own', async () => {
  const [pair] = await run(async (app) => {
    const { renderer, scene, camera } = app;
    const other = app.put(5, new THREE.Group(), scene).add(ball(flat(0x00ff00)).translateX(0.5));
    app.put(5, ball(flat(0xff0000)));
    const target = new THREE.RenderTarget(40, 30);
    const screen = app.put(7, tile(flat(0xffffff, { map: target.texture })), scene);
    const above = camera.clone().translateY(1);
    screen.onBeforeRender = () => {
      const outer = renderer.getRenderTarget();
      screen.visible = false;
      renderer.setRenderTarget(target);
      renderer.render(scene, above);
      renderer.setRenderTarget(outer);
      screen.visible = true;
    };
    await app.start();
    const second = await takeOver(renderer, other);
    await app.compare();
    second.dispose();
  });
  expectAlike(pair);
  expect([pixelAt(pair.ours, 55, 60), pixelAt(pair.ours, 80, 60)]).toEqual([RED, GREEN]);
});

test('a NaN sends an object to three.js or hides it, until it is put right', async () => {
  const pairs = await run(async (app) => {
    const set = app.put(5, new THREE.InstancedMesh(new THREE.BoxGeometry(), flat(0xff0000), 2));
    const mesh = app.put(7, ball(flat(0x00ff00)));
    set.frustumCulled = false;
    await app.start();
    for (const value of [Number.NaN, 1]) {
      set.instanceMatrix.array[29] = mesh.position.y = value;
      set.instanceMatrix.needsUpdate = true;
      await app.compare();
    }
  });
  expectFollowed(pairs);
  expect(pairs.map(({ left }) => left)).toEqual([['Mesh: matrices[29] must be a finite number, not NaN'], []]);
});

test('the scene is left as it is: rays hit it, and dispose gives it back', async () => {
  const { result } = await run(async (app) => {
    const { renderer, scene, camera, root } = app;
    root.add(ball(flat(0xff0000)));
    app.draw();
    const [before, pipeline] = [JSON.stringify(scene), renderer.drawingPipeline];
    const takeover = await app.start();
    const twice = await takeOver(renderer, root).catch(({ code }) => code);
    app.draw();
    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2(0.01, 0.02), camera);
    const seen = { twice, hits: ray.intersectObject(scene).length, isSame: JSON.stringify(scene) === before };
    takeover.dispose();
    app.draw();
    return {
      ...seen,
      picture: pixelsOf(renderer.domElement),
      isBack: renderer.drawingPipeline === pipeline,
      stats: takeover.stats,
    };
  });
  expect(result).toMatchObject({
    twice: 'invalid-argument',
    hits: 1,
    isSame: true,
    isBack: true,
    stats: { gpuBytes: 0 },
  });
  expect(pixelAt(result.picture, 80, 60)).toEqual(RED);
});

test('the WebGL fallback and wrong arguments are refused by name', async () => {
  const { result } = await run(async ({ renderer, root }) => {
    const calls = [
      [new THREE.WebGPURenderer({ forceWebGL: true }), root],
      [{}, root],
      [renderer],
      [renderer, root, { samples: 0 }],
    ];
    const errors = [];
    for (const call of calls) errors.push(await takeOver(...call).catch(({ code, message }) => `${code}: ${message}`));
    return errors;
  });
  expect(result).toEqual(
    [
      /^no-adapter: .*WebGL 2/,
      /^invalid-argument: renderer/,
      /^invalid-argument: root/,
      /^invalid-argument: samples/,
    ].map((text) => expect.stringMatching(text)),
  );
});

test.each([
  ['standard depth', {}],
  ['reversed depth', { reversedDepthBuffer: true }],
  ['logarithmic depth', { logarithmicDepthBuffer: true }],
])('%s is shared both ways, through each kind of camera', async (_, parameters) => {
  const pairs = await run(async (app) => {
    const wall = (color, turn, more) => new THREE.Mesh(new THREE.PlaneGeometry(4, 3).rotateY(turn), flat(color, more));
    app.root.add(wall(0xff0000, 0.5));
    const glass = wall(0x0000ff, 0, { transparent: true, opacity: 0.5 });
    glass.position.set(0, 2, 0.5);
    app.scene.add(wall(0x00ff00, -0.5), glass);
    await app.start();
    await app.compare();
    app.camera.zoom = 1.4;
    app.camera.setViewOffset(200, 150, 30, 10, 160, 120);
    await app.compare();
    app.camera = new THREE.OrthographicCamera(-4, 4, 3, -3, -0.8, 0.7);
    app.camera.zoom = 1.3;
    app.camera.setViewOffset(200, 150, 10, 20, 160, 120);
    await app.compare();
  }, parameters);
  expectFollowed(pairs);
  expect([pixelAt(pairs[0].ours, 60, 70), pixelAt(pairs[0].ours, 100, 70)]).toEqual([RED, GREEN]);
  expect(pairs.map(({ taken }) => taken)).toEqual([1, 1, 1]);
});

test("edges are anti-aliased when three.js's are", async () => {
  const script = async (app, options) => {
    app.put(5, tile(flat(0xffffff))).rotation.z = 0.3;
    app.scene.add(ball(flat(0xff0000)).translateZ(-1));
    await app.start(options);
    await app.compare();
  };
  const [[smooth], [jagged]] = [
    await run(script, { antialias: true }, {}),
    await run(script, { antialias: true }, { samples: 1 }),
  ];
  expect(meanError(smooth.ours, smooth.theirs)).toBeLessThan(meanError(jagged.ours, jagged.theirs) * 0.6);
});

test("disposing of three.js's renderer frees Drawless's memory", async () => {
  const { result } = await run(
    async (app) => {
      app.put(5, ball(flat(0xff0000)));
      const takeover = await app.start();
      await app.compare();
      await app.renderer.dispose();
      return [app.pairs[0].stats.gpuObjects > 0, takeover.stats.gpuObjects];
    },
    { alpha: false },
  );
  expect(result).toEqual([true, 0]);
});

test('three.js is not bundled, and the core is not repeated', () => {
  const imported = [...readFileSync('dist/browser/three.js', 'utf8').matchAll(/from "([^.].*?)"/g)].map(
    ([, name]) => name,
  );
  expect(new Set(imported)).toEqual(new Set(['drawless', 'three/webgpu']));
});
