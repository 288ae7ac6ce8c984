import { addFaceNormal, isDirection, normalise } from '../plain/arrays.js';
import { Growing } from '../plain/growing.js';
import type { Numbering } from './numbering.js';
import type { ObjParser } from './parse.js';
import type { Piece } from './piece.js';

/**
 * Gives a normal to each corner of a face that lacks one: the mean over its smoothing group at that vertex, or else its
 * triangle's. A piece that has no normals and no smoothing stays without, and so is flat.
 */
export function completeNormals({ positions, normals }: ObjParser, pieces: Piece[], numbering: Numbering): void {
  const given = normals.length / 3;
  /** For each of the numbering's numbers, its normal. */
  const shared = new Growing(Uint32Array);
  const addNormal = () => normals.extend(3) / 3;
  for (const piece of pieces) {
    if (piece.topology !== 'triangles' || (!piece.normals && piece.smoothing.length === 0)) continue;
    piece.normals ??= piece.emptyList();
    const { smoothing } = piece;
    const [vertices, places] = [piece.vertices.filled, piece.normals.filled];
    for (let at = 0, run = 0, group = 0; at < vertices.length; at += 3) {
      for (; run < smoothing.length && smoothing[run] <= at; run += 2) group = smoothing[run + 1];
      let flat = -1;
      for (let corner = at; corner < at + 3; corner++) {
        if (places[corner] < given && isDirection(normals.array, places[corner] * 3)) continue;
        if (group === 0) {
          if (flat < 0) flat = addNormal();
          places[corner] = flat;
        } else {
          const number = numbering.numberOf(vertices[corner], group, 0);
          if (number === shared.length) shared.push(addNormal());
          places[corner] = shared.array[number];
        }
        addFaceNormal(normals.array, places[corner] * 3, positions, vertices, at);
      }
    }
  }
  numbering.clear();
  for (let at = 0; at < normals.length; at += 3) normalise(normals.array, at);
}
