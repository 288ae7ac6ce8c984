import { mat4d } from 'wgpu-matrix';
import { checkNumbers } from '../../check.js';
import type { SkinData } from '../model-data.js';
import type { Accessors } from './accessors.js';
import { broken, entry, type Json, list } from './document.js';

/** `placeOf` gives a file's node its index in the model. */
export function readSkin(json: Json, accessors: Accessors, index: number, placeOf: Map<number, number>): SkinData {
  const skin = entry(json.skins, index, 'skin');
  const binds = skin.inverseBindMatrices === undefined ? undefined : accessors.floats(skin.inverseBindMatrices, 'MAT4');
  return list(skin.joints, `skin ${index}'s joints`).map((joint, i) => {
    const node = placeOf.get(joint);
    if (node === undefined) throw broken(`joint ${joint} of skin ${index} is not in the scene`);
    const given = binds && checkNumbers('inverseBindMatrices', binds.subarray(i * 16, i * 16 + 16), 16);
    return { node, jointFromMesh: given ? Float64Array.from(given) : mat4d.identity() };
  });
}
