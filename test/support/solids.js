// A ray tracer of upright boxes that planes cut, for pictures and picks that owe nothing to the renderer.
import { vec3d } from 'wgpu-matrix';
import { box } from '../../dist/node/index.js';

const { addScaled, dot, subtract } = vec3d;

export function solid(center, size, color) {
  return { center, size, color };
}

/** Adds them as unlit boxes, and gives each its `node`. */
export function addSolids(scene, solids, parent) {
  const mesh = scene.createMesh(box());
  return solids.map((each, i) => {
    const material = scene.createMaterial({ baseColor: each.color, unlit: true });
    const node = scene.add({ mesh, material, parent, position: each.center, scale: each.size, name: `solid ${i}` });
    return { ...each, node };
  });
}

/** Where a ray enters and leaves all that is behind the planes, and the normal of the one by which it enters. */
function spanOf(planes, [origin, direction]) {
  const span = { entry: 0, exit: Infinity, normal: undefined };
  for (const { point, normal } of planes) {
    const [height, rise] = [dot(subtract(origin, point), normal), dot(direction, normal)];
    const distance = rise === 0 ? -height * Infinity : -height / rise;
    if (rise >= 0) span.exit = Math.min(span.exit, distance);
    else if (distance > span.entry) Object.assign(span, { entry: distance, normal });
  }
  return span;
}

function facesOf({ center, size }) {
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => {
      const normal = [0, 0, 0].with(axis, side);
      return { normal, point: addScaled(center, normal, Math.abs(size[axis]) / 2) };
    }),
  );
}

/** The first front face or cap. Of caps that overlap, that of the solid that the ray leaves first. */
export function firstHit(solids, ray, { sections = [], caps = true } = {}) {
  const kept = spanOf(sections, ray);
  const hits = solids.flatMap((each) => {
    const { entry, exit, normal } = spanOf(facesOf(each), ray);
    const isCap = entry < kept.entry;
    const distance = Math.max(entry, kept.entry);
    if (distance >= Math.min(exit, kept.exit) || distance === 0 || (isCap && !caps)) return [];
    const point = [...addScaled(ray[0], ray[1], distance)];
    return { solid: each, distance, exit, point, isCap, normal: isCap ? kept.normal : normal };
  });
  return hits.sort((a, b) => a.distance - b.distance || a.exit - b.exit)[0];
}
