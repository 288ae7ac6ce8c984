import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkNumber } from '../../check.js';
import type { CameraData } from '../model-data.js';
import { broken, entry, type Json } from './document.js';

/** In degrees, as a view takes them. An orthographic camera has no use for its `fov`. */
const [MIN_FOV, USUAL_FOV, MAX_FOV] = [0.001, 45, 179];

export function readCamera(json: Json, node: GLTF.INode): CameraData {
  const camera = entry(json.cameras, node.camera, 'camera');
  const name = [node.name, camera.name].find((given) => typeof given === 'string');
  if (checkChoice('its type', camera.type, ['perspective', 'orthographic']) === 'orthographic') {
    const orthoHeight = 2 * Math.abs(checkNumber('ymag', camera.orthographic?.ymag as number));
    if (orthoHeight === 0) throw broken('ymag is 0');
    return { name, fov: USUAL_FOV, orthoHeight, near: null };
  }
  const degrees = (checkNumber('yfov', camera.perspective?.yfov as number, 0) * 180) / Math.PI;
  const near = checkNumber('znear', camera.perspective?.znear ?? 0, 0) || null;
  return { name, fov: Math.min(Math.max(degrees, MIN_FOV), MAX_FOV), orthoHeight: null, near };
}
