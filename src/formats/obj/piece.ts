import { cornersOf, type Topology } from '../../geometry/mesh-data.js';
import { Growing } from '../plain/growing.js';
import { cornerInFan, Polygons } from '../plain/polygons.js';

/** In place of the index of a corner's texture coordinates or normal. */
export const NONE = 2 ** 32 - 1;

/** The indices of one statement's corners: of a position, texture coordinates and a normal, by turns. */
export interface Corners {
  indices: Growing<Uint32Array>;
  hasUvs: boolean;
  hasNormals: boolean;
}

/** The faces, lines or points of a group that have one material. Each list has an index for every corner. */
export class Piece {
  readonly vertices = new Growing(Uint32Array, 12);
  uvs?: Growing<Uint32Array>;
  normals?: Growing<Uint32Array>;
  readonly polygons = new Polygons();
  /** Pairs of the corner at which a smoothing group starts, and its number. Before the first, and with 0, it is flat. */
  readonly smoothing: number[] = [];

  constructor(
    readonly material: string | undefined,
    readonly topology: Topology,
  ) {}

  smooth(group: number): void {
    if (group !== (this.smoothing.at(-1) ?? 0)) this.smoothing.push(this.vertices.length, group);
  }

  add({ indices, hasUvs, hasNormals }: Corners): void {
    const count = indices.length / 3;
    if (hasUvs) this.uvs ??= this.emptyList();
    if (hasNormals) this.normals ??= this.emptyList();
    if (this.topology === 'triangles') this.polygons.add(this.vertices.length, count);
    this.append(this.vertices, indices.array, 0, count);
    if (this.uvs) this.append(this.uvs, indices.array, 1, count);
    if (this.normals) this.append(this.normals, indices.array, 2, count);
  }

  /** With NONE for each corner so far. */
  emptyList(): Growing<Uint32Array> {
    const list = new Growing(Uint32Array, this.vertices.array.length);
    list.extend(this.vertices.length);
    list.array.fill(NONE, 0, list.length);
    return list;
  }

  private append(list: Growing<Uint32Array>, indices: Uint32Array, kind: number, count: number): void {
    const width = this.topology === 'triangles' ? 3 : cornersOf(this.topology);
    const length = (count - width + 1) * width;
    const first = list.extend(length);
    const out = list.array;
    if (count === width || width === 1) for (let i = 0; i < length; i++) out[first + i] = indices[i * 3 + kind];
    else
      for (let i = 0; i < length; i++)
        out[first + i] = indices[(width === 3 ? cornerInFan(i) : (i + 1) >> 1) * 3 + kind];
  }
}
