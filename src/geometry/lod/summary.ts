import { Level, RUN_TRIANGLES } from '../layout.js';
import type { LodCluster } from './spheres.js';

export interface Counts {
  clusters: number;
  runs: number;
  /** A line or a point counts as the two triangles that it is drawn with. */
  triangles: number;
}

/** Of a level's own clusters. */
export interface LevelSummary extends Counts {
  leastError: number;
  greatestParentError: number;
}

export function summariseLevel(level: readonly LodCluster[]): LevelSummary {
  const summary = { clusters: level.length, runs: 0, triangles: 0, leastError: 1e38, greatestParentError: 0 };
  for (const { indices, source, parent } of level) {
    summary.runs += Math.ceil(indices.length / 3 / RUN_TRIANGLES);
    summary.triangles += indices.length / 3;
    summary.leastError = Math.min(summary.leastError, source?.error ?? 0);
    summary.greatestParentError = Math.max(summary.greatestParentError, parent?.error ?? 0);
  }
  return summary;
}

export function sumCounts(list: readonly Counts[]): Counts {
  const sum = { clusters: 0, runs: 0, triangles: 0 };
  for (const counts of list) addCounts(sum, counts, 1);
  return sum;
}

export function addCounts(total: Counts, counts: Counts, times: number): void {
  total.clusters += counts.clusters * times;
  total.runs += counts.runs * times;
  total.triangles += counts.triangles * times;
}

/** Of a level that was built in parts. */
export function joinSummaries(parts: readonly LevelSummary[]): LevelSummary {
  return {
    ...sumCounts(parts),
    leastError: Math.min(...parts.map(({ leastError }) => leastError)),
    greatestParentError: Math.max(...parts.map(({ greatestParentError }) => greatestParentError)),
  };
}

/** Writes a `Level` for each level, from the root. */
export function writeLevels(levels: readonly LevelSummary[], words: Uint32Array): void {
  const floats = new Float32Array(words.buffer, words.byteOffset, levels.length * Level.words);
  for (let i = 0, end = 0, least = Infinity; i < levels.length; i++) {
    least = Math.min(least, levels[i].leastError);
    words[i * Level.words + Level.at.firstCluster] = end;
    end += levels[i].clusters;
    words[i * Level.words + Level.at.endCluster] = end;
    floats[i * Level.words + Level.at.leastError] = least;
  }
  for (let i = levels.length - 1, greatest = 0; i > 0; i--) {
    greatest = Math.max(greatest, levels[i].greatestParentError);
    floats[i * Level.words + Level.at.greatestParentError] = greatest;
  }
}
