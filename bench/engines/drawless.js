import { createRenderer } from '../../dist/node/index.js';
import { LOOK, viewportsFor } from '../scenes/catalog.js';
import { addContent } from './drawless-content.js';

export { createRenderer };

const STORAGE_AND_COPY_SOURCE = 0x8 | 0x1;
export const NO_EFFECTS = { shadows: false, occlusion: false, antialias: false, refine: 0, toneMap: 'none' };

const grey = (value) => [value, value, value];

export async function setUp(description, mode, size, { lodError }) {
  const renderer = await createRenderer({
    portable: mode === 'portable' || mode === 'hardware',
    splitPixels: mode === 'hardware' ? 0 : undefined,
  });
  const { device } = renderer;
  const target = device.createTexture({ size, format: 'rgba8unorm', usage: STORAGE_AND_COPY_SOURCE });
  const scene = renderer.createScene();
  const { lit, lights } = description;
  const ambient = grey(LOOK.ambient);
  const environment = lit ? await scene.loadEnvironment(lit.environment) : { sky: ambient, ground: ambient };
  scene.setLighting({ environment, sunDirection: LOOK.toSun, sunColor: grey(LOOK.sun) });
  const lamps = lights && scene.addLights({ ...lights, positions: lights.positions(0) });
  const look = lit ? { exposure: lit.exposure } : NO_EFFECTS;
  const camera = { fov: LOOK.fov, near: LOOK.near };
  const views = viewportsFor(description, size).map((viewport) =>
    renderer.createView({ scene, target, viewport, camera, background: [0, 0, 0], lodError, ...look }),
  );

  const { meshes, move } = await addContent(scene, description, mode);
  await renderer.compile();

  return {
    device,
    ready: () => scene.ready(),
    fullDetail: () => views.map((view) => view.configure({ lodError: 0 })),
    move,
    moveLights: (xyz) => lamps.setPositions(xyz),
    setTime: (time) => Object.assign(scene, { time }),
    aim: (cameras) => views.map((view, i) => view.setCamera(cameras[i])),
    render: () => renderer.render(),
    picture: () => target,
    gpuBytes: () => renderer.stats.gpuBytes + size.width * size.height * 4,
    async details(drawNext) {
      // Of the last frame, since the next one is timed and reads back.
      const { uploadBytes, targetBytes } = renderer.stats;
      const timing = device.features.has('timestamp-query') ? renderer.timeNextFrame() : undefined;
      await drawNext();
      const stats = await Promise.all(views.map((view) => view.readStats()));
      const drawnTriangles = stats.reduce((sum, { triangles }) => sum + triangles, 0);
      const bytesPerTriangle = scene.stats.geometryBytes / meshes.reduce((sum, mesh) => sum + mesh.triangleCount, 0);
      return {
        drawnTriangles,
        uploadBytes,
        ...(lit && { targetBytes }),
        bytesPerTriangle,
        splitPixels: String(renderer.splitPixels),
        passMs: await timing,
      };
    },
  };
}
