import * as pc from 'playcanvas';
import { LOOK } from '../scenes/catalog.js';
import { headless } from './headless.js';

/** PlayCanvas takes colours in sRGB. */
const colorOf = (linear) => new pc.Color(...linear).gamma();

/** Joins meshes into one, and says where each one's indices start. */
function join(device, meshes) {
  const joined = { positions: [], normals: [], indices: [] };
  const starts = meshes.map(({ positions, normals, indices }) => {
    const base = joined.positions.length / 3;
    joined.positions.push(...positions);
    joined.normals.push(...normals);
    return joined.indices.push(...Array.from(indices, (index) => index + base)) - indices.length;
  });
  const mesh = new pc.Mesh(device);
  mesh.setPositions(joined.positions);
  mesh.setNormals(joined.normals);
  mesh.setIndices(joined.indices);
  mesh.update();
  return { mesh, starts };
}

/** Its one mode here is its fastest: a multi-draw for each material, with an instanced sub-draw for each mesh. */
export async function setUp(description, _mode, size) {
  const { canvas, engine } = headless(size);
  const options = { deviceTypes: ['webgpu'], antialias: false, stencil: false, alpha: false };
  const graphicsDevice = await pc.createGraphicsDevice(canvas, { ...options, powerPreference: 'high-performance' });
  const app = new pc.AppBase(canvas);
  const componentSystems = [pc.RenderComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
  app.init(Object.assign(new pc.AppOptions(), { graphicsDevice, componentSystems }));
  app.scene.ambientLight = colorOf([LOOK.ambient, LOOK.ambient, LOOK.ambient]);
  app.scene.clusteredLightingEnabled = false;

  const add = (component, settings) => {
    const entity = new pc.Entity();
    entity.addComponent(component, settings);
    app.root.addChild(entity);
    return entity;
  };
  const lens = { fov: LOOK.fov, nearClip: LOOK.near, farClip: description.far };
  const camera = add('camera', { ...lens, clearColor: pc.Color.BLACK, toneMapping: pc.TONEMAP_NONE });
  // A light shines down its own -Y.
  const sunward = new pc.Quat().setFromDirections(pc.Vec3.UP, new pc.Vec3(LOOK.toSun).normalize());
  add('light', { type: 'directional', intensity: LOOK.sun, castShadows: false }).setRotation(sunward);

  const batches = description.materials.map(({ color, roughness, metallic }, index) => {
    const material = new pc.StandardMaterial();
    Object.assign(material, { diffuse: colorOf(color), useMetalness: true, metalness: metallic, gloss: 1 - roughness });
    material.update();
    const groups = description.groups.filter((group) => group.material === index);
    const meshes = groups.map((group) => description.meshes[group.mesh]);
    const { mesh, starts } = join(graphicsDevice, meshes);
    const [first, end] = [groups[0].first, groups.at(-1).first + groups.at(-1).count];
    const data = description.matrices(0).slice(first * 16, end * 16);
    const format = pc.VertexFormat.getDefaultInstancingFormat(graphicsDevice);
    const usage = description.moving ? pc.BUFFER_DYNAMIC : pc.BUFFER_STATIC;
    const buffer = new pc.VertexBuffer(graphicsDevice, format, end - first, { data, usage });

    const instance = new pc.MeshInstance(mesh, material);
    add('render', { meshInstances: [instance], castShadows: false, receiveShadows: false });
    instance.setInstancing(buffer);
    const draws = instance.setMultiDraw(null, groups.length);
    for (const [i, group] of groups.entries()) {
      draws.add(i, meshes[i].indices.length, group.count, starts[i], 0, group.first - first);
    }
    draws.update(groups.length);
    return { buffer, data, first, end };
  });

  return engine({
    move(matrices) {
      for (const { buffer, data, first, end } of batches) {
        data.set(matrices.subarray(first * 16, end * 16));
        buffer.setData(data);
      }
    },
    aim([{ eye, target }]) {
      camera.setPosition(...eye);
      camera.lookAt(...target);
    },
    render() {
      app.update(1 / 60);
      app.render();
    },
  });
}
