import { Fn, instancedArray, instanceIndex, positionGeometry, varying, wgslFn } from 'three/tsl';
import { geometryOf } from './three-layouts.js';
import { nodeMaterialOf } from './three-materials.js';

/** The spheres as a swarm (see three-swarms.js). A compute pass places each once, not once for each vertex. */
export function orbitSwarm({ count, mesh, material, wgsl }, seconds) {
  const hash = wgslFn(wgsl.hash);
  const [orbit, colorOf] = [wgsl.orbit, wgsl.color].map((code) => wgslFn(code, [hash]));
  const placements = instancedArray(count, 'vec4');
  const update = Fn(() => {
    placements.element(instanceIndex).assign(orbit(instanceIndex, seconds));
  })().compute(count);
  return {
    count,
    geometry: geometryOf(mesh),
    radius: 1,
    update,
    placements,
    materialFor(index) {
      const placement = placements.element(index);
      return nodeMaterialOf(material, {
        positionNode: positionGeometry.mul(placement.w).add(placement.xyz),
        colorNode: varying(colorOf(index)),
      });
    },
  };
}
