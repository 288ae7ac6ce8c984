// A ray tracer of flat panels, for pictures that owe nothing to the renderer.
import { vec3d } from 'wgpu-matrix';
import { IS_SWIFTSHADER } from './gpu.js';
import { encode, pixelAt } from './pictures.js';

const { add, addScaled, cross, dot, normalize, scale, subtract } = vec3d;
/** How far, in pixels, a rasteriser's grid can move an edge. SwiftShader's has 16 steps. */
const SNAP = IS_SWIFTSHADER ? 1 / 16 : 0.02;

/** A parallelogram that reaches `u` and `v` to each side of its centre. `matrix` puts `QUAD` there. */
export function panel(center, u, v, more) {
  const normal = normalize(cross(u, v));
  const dual = (along, other) => scale(cross(other, normal), 1 / dot(along, cross(other, normal)));
  const matrix = [...u, 0, ...v, 0, ...normal, 0, ...center, 1];
  return { center, normal, duals: [dual(u, v), dual(v, u)], matrix, ...more };
}

/** A panel that faces +Y. */
export function level(center, x, z = x, more) {
  return panel(center, [x, 0, 0], [0, 0, -z], more);
}

/** A panel that faces +Z. */
export function upright(center, x, y = x, more) {
  return panel(center, [x, 0, 0], [0, y, 0], more);
}

/** Nearest first, and the later panel first in a tie. `u` and `v` run from -1 to 1. */
export function hitsOf(panels, [origin, direction]) {
  const hits = [];
  for (const each of panels) {
    const distance = dot(subtract(each.center, origin), each.normal) / dot(direction, each.normal);
    if (!(distance > 1e-6)) continue;
    const point = addScaled(origin, direction, distance);
    const [u, v] = each.duals.map((dual) => dot(subtract(point, each.center), dual));
    if (Math.abs(u) <= 1 && Math.abs(v) <= 1) hits.unshift({ panel: each, distance, point, u, v });
  }
  return hits.sort((a, b) => a.distance - b.distance);
}

/** The origin and direction of the ray through a place in a picture. */
export function rayThrough({ eye, target, up, fov, orthoHeight }, { width, height }, x, y) {
  const forward = normalize(subtract(target, eye));
  const right = normalize(cross(forward, up));
  const perPixel = (orthoHeight ?? 2 * Math.tan((fov * Math.PI) / 360)) / height;
  const offset = add(
    scale(right, (x - width / 2) * perPixel),
    scale(cross(right, forward), (height / 2 - y) * perPixel),
  );
  return orthoHeight ? [add(eye, offset), forward] : [eye, normalize(add(forward, offset))];
}

/** The irradiance over pi of one light, by KHR_lights_punctual. */
export function punctual(light, point, normal) {
  const { type, position, direction = [0, 0, -1], intensity = 1, range = Infinity } = light;
  const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = light;
  if (type === 'directional') return (intensity * Math.max(-dot(normalize(direction), normal), 0)) / Math.PI;
  const distance = vec3d.distance(position, point);
  if (distance >= range) return 0;
  const toLight = normalize(subtract(position, point));
  const [inner, outer] = [innerConeAngle, outerConeAngle].map(Math.cos);
  const inside = Math.min(Math.max((-dot(toLight, normalize(direction)) - outer) / (inner - outer), 0), 1);
  const falloff = ((1 - (distance / range) ** 4) / distance ** 2) * (type === 'spot' ? inside ** 2 : 1);
  return (intensity * falloff * Math.max(dot(toLight, normal), 0)) / Math.PI;
}

/**
 * The first few pixels that are more than `tolerance` outside the range of what `trace` sees within `margin` pixels.
 * `trace` takes a ray and the one through its pixel's centre, and gives linear RGB, or a grey.
 */
export function strayPixels(picture, camera, trace, { margin = SNAP, tolerance = 1 } = {}) {
  const rayAt = (x, y) => rayThrough(camera, picture, x + 0.5, y + 0.5);
  const seenAt = (x, y, dx = 0, dy = 0) => {
    const light = trace(rayAt(x + dx, y + dy), rayAt(x, y));
    return (light.length ? light : [light, light, light]).map((value) => encode(Math.min(value, 1)));
  };
  const steps = [-1, -0.5, 0, 0.5, 1].map((step) => step * margin);
  const stray = [];
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width && stray.length < 5; x++) {
      const found = pixelAt(picture, x, y).slice(0, 3);
      const isAmong = (colors) =>
        found.every(
          (value, i) =>
            colors.some((color) => color[i] <= value + tolerance) &&
            colors.some((color) => color[i] >= value - tolerance),
        );
      if (isAmong([seenAt(x, y)]) || isAmong(steps.flatMap((dx) => steps.map((dy) => seenAt(x, y, dx, dy))))) continue;
      stray.push(`at ${x}, ${y}: ${found} for ${seenAt(x, y)}`);
    }
  }
  return stray;
}
