// The ways to give three.js a sun with shadows. Each returns the objects to add to the scene.
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import * as THREE from 'three/webgpu';
import { LOOK } from '../scenes/catalog.js';

/** The side of one map with as many texels as Drawless's four cascades have at 1080p. */
const MAP_SIDE = 2 * 1408;
/** How far a surface is moved along its normal against acne. */
const BIAS_TEXELS = 1.5;

function boundsOf(root) {
  const box = new THREE.Box3();
  // The objects' own matrices are not to be updated, which `setFromObject` would do.
  for (const object of root.children) {
    const shape = object.isBatchedMesh ? object : object.geometry;
    shape.computeBoundingBox();
    box.union(shape.boundingBox.clone().applyMatrix4(object.matrixWorld));
  }
  return box;
}

/** `span` is about how much of the world a map of `side` texels covers. */
function setUpSun(sun, side, span) {
  sun.intensity = LOOK.sun * Math.PI;
  sun.position.fromArray(LOOK.toSun);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(side);
  sun.shadow.normalBias = (BIAS_TEXELS * span) / side;
}

/** SunLight's two cascades, drawn in every frame. CSMShadowNode's four would draw the scene twice more. */
function cascades(_root, { far }) {
  SunLight.registerNode(SunLightNode);
  const sun = new SunLight();
  setUpSun(sun, Math.round(MAP_SIDE / Math.SQRT2), 2 * far);
  sun.shadow.camera.far = far;
  return [sun];
}

/** One map that fits the scene, drawn once. It is right only while the sun and all objects stay still. */
function cached(root) {
  const sun = new THREE.DirectionalLight();
  const box = boundsOf(root);
  setUpSun(sun, MAP_SIDE, box.min.distanceTo(box.max));
  const { camera } = Object.assign(sun.shadow, { autoUpdate: false, needsUpdate: true });
  camera.position.copy(sun.position);
  camera.lookAt(sun.target.position);
  camera.updateMatrixWorld();
  const { min, max } = box.applyMatrix4(camera.matrixWorldInverse);
  Object.assign(camera, { left: min.x, right: max.x, bottom: min.y, top: max.y, near: -max.z, far: -min.z });
  camera.updateProjectionMatrix();
  return [sun, sun.target];
}

export const SUNS = { cascades, cached };
