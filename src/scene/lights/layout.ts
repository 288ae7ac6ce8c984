// Lights have a buffer of their own, so that moving them leaves the tables, and so the boxes of cells, as they are.
import { defineStruct } from '../../gpu/struct.js';

export { LIGHT_TYPES } from '../../formats/model-data.js';

export const MAX_LIGHTS = 16384;
export const MAX_SHADOW_FACES = 64;
export const NO_FACE = 0xffffffff;

export const Light = defineStruct('Light', {
  /** Relative to the anchor. */
  position: 'vec3f',
  /** The address in the tables of an anchor in the light's node. 0 in a free record. */
  anchor: 'u32',
  /** Where it shines: a unit vector, before the anchor's transform. */
  direction: 'vec3f',
  /** In the world. 0 is unlimited. */
  range: 'f32',
  /** Times its intensity. */
  color: 'vec3f',
  /** An index into `LIGHT_TYPES`. */
  kind: 'u32',
  /** The two are equal in a spot with a hard edge. */
  cosOuter: 'f32',
  cosInner: 'f32',
  /** Its first index in `LightTable.faces`, or `NO_FACE`. */
  firstFace: 'u32',
});
