// An object's clusters are queued as ranges. One of height 1 is a batch, for cluster culling; a higher one lies within
// a node of the mesh's tree, and group culling splits it.

struct Item { object: u32, first: u32, end: u32 }

fn clustersUnder(height: u32) -> u32 {
  return BATCH_CLUSTERS << (firstTrailingBit(TREE_FAN) * (height - 1u));
}

fn itemAt(height: u32, index: u32) -> u32 {
  return view.queuesAt[height - 1u] + index * 3u;
}

fn loadItem(height: u32, index: u32) -> Item {
  let at = itemAt(height, index);
  return Item(lists[at], lists[at + 1u], lists[at + 2u]);
}

fn queueCounter(height: u32) -> u32 {
  return COUNT_QUEUES + (height - 1u) * 2u + phase();
}

// The late phase's items follow the early one's.
fn firstOfPhase(height: u32) -> u32 {
  return phase() * atomicLoad(&counters[viewIndex][COUNT_QUEUES + (height - 1u) * 2u]);
}

fn endOfPhase(height: u32) -> u32 {
  return firstOfPhase(height) + atomicLoad(&counters[viewIndex][queueCounter(height)]);
}

// A range is queued in pieces. Batches can start anywhere, and higher items must keep to their nodes.
fn originOf(height: u32, range: Item) -> u32 {
  return range.first - select(range.first % clustersUnder(height), 0u, height == 1u);
}

fn piecesOf(height: u32, range: Item) -> u32 {
  return (range.end - originOf(height, range) + clustersUnder(height) - 1u) / clustersUnder(height);
}

// `place` is where the caller took room, by adding the pieces to `queueCounter`.
fn writePieces(height: u32, range: Item, place: u32) {
  let size = clustersUnder(height);
  let origin = originOf(height, range);
  let first = firstOfPhase(height) + place;
  for (var piece = 0u; piece < piecesOf(height, range); piece++) {
    let at = itemAt(height, first + piece);
    lists[at] = range.object;
    lists[at + 1u] = max(origin + piece * size, range.first);
    lists[at + 2u] = min(origin + (piece + 1u) * size, range.end);
  }
}

fn enqueue(height: u32, range: Item) {
  writePieces(height, range, atomicAdd(&counters[viewIndex][queueCounter(height)], piecesOf(height, range)));
}
