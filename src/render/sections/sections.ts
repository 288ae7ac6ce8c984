import { vec3d } from 'wgpu-matrix';
import { checkNumbers, invalid } from '../../check.js';
import type { Vec3 } from '../../geometry/bounds.js';
import type { Projection } from '../camera.js';
import { MAX_SECTIONS } from '../layout.js';

/** A plane through `point`. All on the side that `normal` points to is cut away. */
export interface Section {
  point: ArrayLike<number>;
  normal: ArrayLike<number>;
}

/** A view's sections, from its eye. */
export interface Cuts {
  eye: Vec3;
  /** Four numbers for each; see `sectionPlane`. */
  planes: number[];
  /** A bit for each plane through which rays enter what is kept. Only those can show a cap. */
  facing: number;
}

export const NO_CUTS: Cuts = { eye: [0, 0, 0], planes: [], facing: 0 };

export function checkSections(sections: readonly Section[]): Section[] {
  if (!Array.isArray(sections)) throw invalid('sections must be an array of { point, normal }');
  if (sections.length > MAX_SECTIONS)
    throw invalid(`A view has at most ${MAX_SECTIONS} sections, not ${sections.length}`);
  return Array.from(sections, (section: Section, i) => {
    const [point, normal] = (['point', 'normal'] as const).map((name) =>
      Array.from(checkNumbers(`sections[${i}].${name}`, section?.[name], 3)),
    );
    if (!normal.some(Boolean)) throw invalid(`sections[${i}].normal cannot be all zeros`);
    return { point, normal };
  });
}

export function cutsOf(sections: readonly Section[], { eye, forward, perspective }: Projection): Cuts {
  if (sections.length === 0) return NO_CUTS;
  const cuts: Cuts = { eye, planes: [], facing: 0 };
  for (const [i, section] of sections.entries()) {
    const given = Array.from(section.normal);
    const normal = vec3d.divScalar(given, Math.hypot(...given));
    const offset = vec3d.dot(normal, vec3d.subtract(Array.from(section.point), eye));
    cuts.planes.push(-normal[0], -normal[1], -normal[2], offset);
    if ((perspective ? offset : vec3d.dot(normal, forward)) < 0) cuts.facing |= 1 << i;
  }
  return cuts;
}
