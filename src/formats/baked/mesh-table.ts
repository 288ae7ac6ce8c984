// The tops of a baked model's meshes, as two arrays. A building has thousands, which as JSON would delay its first picture.

import type { Vec3 } from '../../geometry/bounds.js';
import type { Deformation } from '../../geometry/deformation.js';
import { Level, MAX_CLUSTER_TRIANGLES, Reach } from '../../geometry/layout.js';
import { TOPOLOGIES } from '../../geometry/mesh-data.js';
import type { FirstMesh } from '../../geometry/pack.js';
import { defineStruct } from '../../gpu/struct.js';
import { areClusters, areLevels } from './clusters.js';
import { damaged } from './container.js';

const Row = defineStruct('Row', {
  center: 'vec3f',
  radius: 'f32',
  extent: 'vec3f',
  /** An index into `TOPOLOGIES`, and `CLOSED`. */
  flags: 'u32',
  lodSphere: 'vec4f',
  /** Clusters, runs and triangles. */
  full: 'vec3u',
  topLevels: 'u32',
  top: 'vec3u',
  /** 0 if the top is all of it. */
  pagedLevels: 'u32',
  topWords: 'u32',
});
const CLOSED = 4;

export interface MeshTable {
  rows: Uint32Array;
  /** For each mesh its top's words, and then its paged levels. */
  words: Uint32Array;
  origins: { mesh: number; origin: Vec3 }[];
  deformations: ({ mesh: number } & Deformation)[];
}

export function toTable(meshes: readonly FirstMesh[]): MeshTable {
  const u32 = new Uint32Array(meshes.length * Row.words);
  const memory = { u32, f32: new Float32Array(u32.buffer) };
  const words = new Uint32Array(
    meshes.reduce((sum, { packed, pagedLevels }) => sum + packed.words.length + (pagedLevels?.length ?? 0), 0),
  );
  let end = 0;
  for (const [index, { packed, pagedLevels = new Uint32Array() }] of meshes.entries()) {
    const { topology, closed, full, all, levelCount, ...shape } = packed.summary;
    Row.write(memory, index * Row.quads, {
      ...shape,
      flags: TOPOLOGIES.indexOf(topology) | (closed ? CLOSED : 0),
      full: [full.clusters, full.runs, full.triangles],
      top: [all.clusters, all.runs, all.triangles],
      topLevels: levelCount,
      pagedLevels: pagedLevels.length / Level.words,
      topWords: packed.words.length,
    });
    for (const part of [packed.words, pagedLevels]) {
      words.set(part, end);
      end += part.length;
    }
  }
  return {
    rows: u32,
    words,
    origins: meshes.flatMap(({ origin }, mesh) => (origin ? { mesh, origin } : [])),
    deformations: meshes.flatMap(({ deformation }, mesh) => (deformation ? { mesh, ...deformation } : [])),
  };
}

export function fromTable({ rows, words, origins, deformations }: MeshTable): FirstMesh[] {
  const floats = new Float32Array(rows.buffer, rows.byteOffset, rows.length);
  const vector = (at: number): Vec3 => [floats[at], floats[at + 1], floats[at + 2]];
  const sphere = (at: number) => [floats[at], floats[at + 1], floats[at + 2], floats[at + 3]];
  const counts = (at: number) => ({ clusters: rows[at], runs: rows[at + 1], triangles: rows[at + 2] });
  const meshes: FirstMesh[] = [];
  for (let row = 0, end = 0; row < rows.length; row += Row.words) {
    const flags = rows[row + Row.at.flags];
    const summary = {
      center: vector(row + Row.at.center),
      extent: vector(row + Row.at.extent),
      radius: floats[row + Row.at.radius],
      topology: TOPOLOGIES[flags % CLOSED],
      closed: flags >= CLOSED,
      lodSphere: sphere(row + Row.at.lodSphere),
      full: counts(row + Row.at.full),
      all: counts(row + Row.at.top),
      levelCount: rows[row + Row.at.topLevels],
    };
    const start = end;
    const levelsAt = start + rows[row + Row.at.topWords];
    end = levelsAt + rows[row + Row.at.pagedLevels] * Level.words;
    if (end > words.length || levelsAt % 4 !== 0 || row + Row.words > rows.length)
      throw damaged(`mesh ${meshes.length} is malformed`);
    const pagedLevels = end > levelsAt ? words.subarray(levelsAt, end) : undefined;
    meshes.push({ packed: { summary, words: words.subarray(start, levelsAt) }, pagedLevels });
  }
  if ([...origins, ...deformations].some(({ mesh }) => mesh >= meshes.length))
    throw damaged('its meshes are malformed');
  for (const { mesh, origin } of origins) meshes[mesh].origin = origin;
  for (const { mesh, ...deformation } of deformations) meshes[mesh].deformation = deformation;
  return meshes;
}

const hasNaN = (numbers: readonly number[]) => numbers.includes(Number.NaN);
const endOf = (levels: Uint32Array, level: number) => levels.at(level * Level.words + Level.at.endCluster) ?? 0;
const fitsClusters = ({ clusters, runs, triangles }: FirstMesh['packed']['summary']['all']) =>
  Math.max(runs, triangles) <= clusters * MAX_CLUSTER_TRIANGLES;

/** Views size their lists by a mesh's counts, so those must be ones that its clusters can have. */
export function isSoundMesh({ packed: { summary, words }, pagedLevels, deformation }: FirstMesh): boolean {
  const { topology, center, extent, radius, lodSphere, full, all, levelCount } = summary;
  const own = words.subarray(0, levelCount * Level.words);
  const levels = pagedLevels ?? own;
  const { jointCount = 0, targetCount = 0, words: { length } = [] } = deformation ?? {};
  return (
    topology !== undefined &&
    !(hasNaN(center) || hasNaN(extent) || hasNaN(lodSphere) || Number.isNaN(radius)) &&
    areLevels(own) &&
    areLevels(levels) &&
    endOf(own, levelCount - 1) === all.clusters &&
    endOf(levels, levelCount - 1) === all.clusters &&
    full.clusters <= endOf(levels, -1) &&
    fitsClusters(full) &&
    fitsClusters(all) &&
    areClusters(words.subarray(own.length), all.clusters) &&
    length % 4 === 0 &&
    length >= (jointCount + targetCount) * Reach.words
  );
}
