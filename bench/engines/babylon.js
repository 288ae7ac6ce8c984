import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { LOOK } from '../scenes/catalog.js';
import { headless } from './headless.js';

const FAST_SNAPSHOT = 1;

/** Its one mode here is its fastest: thin instances, replayed from a snapshot of the frame's commands. */
export async function setUp(description, _mode, size) {
  const { canvas, engine } = headless(size);
  const babylon = new WebGPUEngine(canvas, {
    antialias: false,
    stencil: false,
    doNotHandleContextLost: true,
    powerPreference: 'high-performance',
    setMaximumLimits: true,
  });
  babylon.prepareGlslangAndTintAsync = () => Promise.reject(new Error('A GLSL shader would need a download'));
  await babylon.initAsync();

  const scene = new Scene(babylon, { useGeometryUniqueIdsMap: true, useMaterialMeshMap: true });
  scene.useRightHandedSystem = true;
  scene.skipPointerMovePicking = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  scene.ambientColor = Color3.White().scale(LOOK.ambient);
  // The stock BRDF table is a PNG that needs a browser to decode. With no environment light, one texel will do.
  scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(Uint8Array.of(10, 235, 0, 255), 1, 1, scene, false);
  new DirectionalLight('sun', Vector3.FromArray(LOOK.toSun).negate(), scene).intensity = LOOK.sun * Math.PI;
  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  Object.assign(camera, { fov: (LOOK.fov * Math.PI) / 180, minZ: LOOK.near, maxZ: description.far });

  const materials = description.materials.map(({ color, roughness, metallic }) =>
    Object.assign(new PBRMaterial('material', scene), {
      albedoColor: Color3.FromArray(color),
      ambientColor: Color3.White(),
      sideOrientation: Material.CounterClockWiseSideOrientation,
      roughness,
      metallic,
    }),
  );
  for (const { mesh: index, material, first, count } of description.groups) {
    const mesh = new Mesh('part', scene);
    Object.assign(new VertexData(), description.meshes[index]).applyToMesh(mesh);
    const unculled = { alwaysSelectAsActiveMesh: true, doNotSyncBoundingInfo: true, isPickable: false };
    Object.assign(mesh, unculled, { material: materials[material] });
    mesh.thinInstanceSetBuffer('matrix', description.matrices(0).slice(first * 16, (first + count) * 16), 16, true);
    mesh.freezeWorldMatrix();
  }

  const result = engine({
    aim([{ eye, target }]) {
      camera.position.fromArray(eye);
      camera.setTarget(Vector3.FromArray(target));
    },
    render() {
      babylon.beginFrame();
      scene.render();
      babylon.endFrame();
    },
  });
  result.aim(description.cameras(0));
  while (!scene.isReady()) await new Promise((resolve) => setTimeout(resolve, 5));
  result.render();
  for (const material of materials) material.freeze();
  babylon.snapshotRenderingMode = FAST_SNAPSHOT;
  babylon.snapshotRendering = true;
  return result;
}
