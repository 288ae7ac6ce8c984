// Shaders and the pager follow the counts and offsets of packed clusters. Those of a file must stay within its own words.
import { Cluster, Directory, Level, MAX_CLUSTER_TRIANGLES, MAX_LEVELS } from '../../geometry/layout.js';
import { Piece } from '../../geometry/paged/pages.js';
import { damaged } from './container.js';

/** `words` start with a `Directory`. */
export function areClusters(words: Uint32Array, count: number): boolean {
  const end = Directory.words + count * Cluster.words;
  if (count === 0 || end > words.length) return false;
  for (let at = Directory.words; at < end; at += Cluster.words) {
    const data = words[at + Cluster.at.dataOffset];
    const triangles = (words[at + Cluster.at.counts] >> 8) & 255;
    const group = Math.max(words[at + Cluster.at.source], words[at + Cluster.at.parent]);
    if (data < end || data > words.length || group * 4 >= data || triangles > MAX_CLUSTER_TRIANGLES) return false;
  }
  return true;
}

/** Each level must start where the one before it ends. */
export function areLevels(words: Uint32Array): boolean {
  for (let at = 0, end = 0; at < words.length; at += Level.words) {
    if (words[at + Level.at.firstCluster] !== end || words[at + Level.at.endCluster] <= end) return false;
    end = words[at + Level.at.endCluster];
  }
  return words.length > 0 && words.length <= MAX_LEVELS * Level.words;
}

export function checkPage(words: Uint32Array, pieces: Uint32Array): Uint32Array {
  for (let row = 0, at = 0; row < pieces.length; row += Piece.words) {
    const start = at;
    at += pieces[row + Piece.quads] * 4;
    if (!areClusters(words.subarray(start, at), pieces[row + Piece.clusters])) throw damaged('a page is malformed');
  }
  return words;
}
