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

// The indices of this phase's items. The late phase's follow the early one's.
fn queued(height: u32) -> vec2u {
  let early = atomicLoad(&counters[COUNT_QUEUES + (height - 1u) * 2u]);
  return vec2u(early * phase(), early + atomicLoad(&counters[COUNT_QUEUES + (height - 1u) * 2u + 1u]));
}

// Queues `range` in pieces that end at `origin` plus a multiple of the height's size.
fn enqueue(height: u32, range: Item, origin: u32) {
  let size = clustersUnder(height);
  let pieces = (range.end - origin + size - 1u) / size;
  let counter = COUNT_QUEUES + (height - 1u) * 2u;
  var index = atomicAdd(&counters[counter + phase()], pieces);
  if (isStage(STAGE_LATE)) { index += atomicLoad(&counters[counter]); }
  for (var piece = 0u; piece < pieces; piece++) {
    let at = itemAt(height, index + piece);
    lists[at] = range.object;
    lists[at + 1u] = max(origin + piece * size, range.first);
    lists[at + 2u] = min(origin + (piece + 1u) * size, range.end);
  }
}
