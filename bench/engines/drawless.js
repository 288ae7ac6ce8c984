import { createRenderer } from '../../dist/node/index.js';
import { LOOK, viewportsFor } from '../scenes/catalog.js';

export { createRenderer };

const STORAGE_AND_COPY_SOURCE = 0x8 | 0x1;

export async function setUp(description, mode, size) {
  const renderer = await createRenderer({
    portable: mode !== 'auto',
    splitPixels: mode === 'hardware' ? 0 : undefined,
  });
  const { device } = renderer;
  const target = device.createTexture({ size, format: 'rgba8unorm', usage: STORAGE_AND_COPY_SOURCE });
  const scene = renderer.createScene();
  const grey = (value) => [value, value, value];
  scene.setLighting({
    sunDirection: LOOK.toSun,
    sunColor: grey(LOOK.sun),
    skyColor: grey(LOOK.ambient),
    groundColor: grey(LOOK.ambient),
  });
  const camera = { fov: LOOK.fov, near: LOOK.near };
  const views = viewportsFor(description, size).map((viewport) =>
    renderer.createView({ scene, target, viewport, camera, background: [0, 0, 0], toneMap: 'none' }),
  );

  let sets = [];
  let meshes;
  if (description.file) {
    ({ meshes } = await scene.load(description.file));
  } else {
    meshes = description.meshes.map((mesh) => scene.createMesh(mesh));
    const materials = description.materials.map(({ color, ...rest }) =>
      scene.createMaterial({ baseColor: color, ...rest }),
    );
    sets = description.groups.map(({ mesh, material, count }) =>
      scene.addInstances({ mesh: meshes[mesh], material: materials[material], count }),
    );
  }
  const move = (matrices) => {
    for (const [i, { first, count }] of description.groups.entries()) {
      sets[i].setTransforms(matrices.subarray(first * 16, (first + count) * 16));
    }
  };
  if (!description.file) move(description.matrices(0));
  await renderer.compile();

  return {
    device,
    ready: () => scene.ready(),
    fullDetail: () => views.map((view) => view.configure({ lodError: 0 })),
    move,
    aim: (cameras) => views.map((view, i) => view.setCamera(cameras[i])),
    render: () => renderer.render(),
    picture: () => target,
    gpuBytes: () => renderer.stats.gpuBytes + size.width * size.height * 4,
    async details() {
      const timing = device.features.has('timestamp-query') ? renderer.timeNextFrame() : undefined;
      await renderer.render();
      const stats = await Promise.all(views.map((view) => view.readStats()));
      const drawnTriangles = stats.reduce((sum, { triangles }) => sum + triangles, 0);
      const bytesPerTriangle = scene.stats.geometryBytes / meshes.reduce((sum, mesh) => sum + mesh.triangleCount, 0);
      return { drawnTriangles, bytesPerTriangle, splitPixels: String(renderer.splitPixels), passMs: await timing };
    },
  };
}
