// Receiving a message is one task, and takes a microsecond for each string and object in it. So the lists of a model
// that can be long are sent ahead of it, in pieces.
import type { ModelData } from '../formats/model-data.js';

const PIECE_ITEMS = 1000;

export interface Piece {
  list: number;
  items: unknown[];
}

type Lists = Pick<ModelData, 'nodes' | 'shapes' | 'materials'>;

function longListsOf({ nodes, shapes, materials }: Lists): unknown[][] {
  return [nodes.names, nodes.extras, shapes, materials];
}

/** Leaves the model's long lists empty. */
export function* takePieces(model: Lists): Generator<Piece> {
  for (const [list, items] of longListsOf(model).entries()) {
    for (let at = 0; at < items.length; at += PIECE_ITEMS) yield { list, items: items.slice(at, at + PIECE_ITEMS) };
    items.length = 0;
  }
}

export function restorePieces(model: Lists, pieces: Piece[]): void {
  const lists = longListsOf(model);
  for (const { list, items } of pieces) lists[list].push(...items);
}
