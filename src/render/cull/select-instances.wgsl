// Tests the cells and instances in view for occlusion. Each instance that passes becomes an object, and its clusters
// are queued. Slots follow the order of the instances, hidden ones too, so the higher id that wins a tie in depth is
// the same triangle in every frame and in either phase.

alias Addend = u32;
const SCAN_ROW = 16u;
const_assert SCAN_ROW * SCAN_ROW == CELL_INSTANCES;

var<workgroup> isCellSkipped: bool;
var<workgroup> anyPasses: bool;
var<workgroup> slotsBeforeCell: atomic<u32>;

fn objectOf(index: u32, placed: Placed, slotOfRoot: u32) -> Object {
  let rows = placed.box.relativeFromLocal;
  let mirrored = select(0u, IS_MIRRORED, determinant(axesOf(rows)) < 0.0);
  let tinted = select(0u, IS_TINTED, placed.instance.tint != 0u);
  let state = (placed.box.state & ((1u << STATE_BITS) - 1u)) | mirrored | tinted | (phase() * IS_LATE) | (index << STATE_BITS);
  let geometry = select(placed.mesh.geometry, placed.instance.mesh, (state & IS_DEFORMED) != 0u);
  return Object(rows, slotOfRoot, geometry, placed.instance.material, state);
}

fn heightFor(clusters: u32) -> u32 {
  var height = 1u;
  while (height < MAX_TREE_HEIGHT && clusters > clustersUnder(height + 1u)) { height++; }
  return height;
}

// This lane's share of the slots of earlier cells: a whole region, or a cell of this one's region.
fn earlierSlots(cell: u32, lane: u32, option: u32) -> u32 {
  let region = cell / REGION_CELLS;
  if (lane < region) { return atomicLoad(&counters[viewIndex][COUNT_REGION_SLOTS + lane * 4u + option]); }
  let other = region * REGION_CELLS + lane - region;
  return select(0u, lists[view.cellTotalsAt + min(other, cell) * 4u + option], other < cell);
}

@compute @workgroup_size(CELL_INSTANCES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  viewIndex = group.z;
  let option = coarsening();
  if (lane == 0u) {
    isCellSkipped = lists[view.cellTotalsAt + group.x * 4u + option] == 0u || isHidden(boxOfCell(cells[group.x]));
  }
  if (workgroupUniformLoad(&isCellSkipped)) { return; }

  let index = group.x * CELL_INSTANCES + lane;
  let word = select(0u, lists[view.instancesAt + index], index < view.instanceCount);
  var placed: Placed;
  var passes = false;
  if (word != 0u && word < DRAWN) {
    placed = place(loadInstance(index * QUADS_OF_INSTANCE), index);
    passes = !isHidden(placed.box);
  }
  if (passes) { anyPasses = true; }
  if (!workgroupUniformLoad(&anyPasses)) { return; }

  if (word >= DRAWN) { placed.mesh = loadMesh(loadInstance(index * QUADS_OF_INSTANCE).mesh); }
  var range = vec2u(0u);
  if (word != 0u) { range = clusterRange(placed.mesh, word, option); }
  let height = heightFor(range.y - range.x);
  let batches = select(0u, piecesOf(1u, Item(0u, range.x, range.y)), height == 1u);

  let earlier = earlierSlots(group.x, lane, option);
  if (earlier > 0u) { atomicAdd(&slotsBeforeCell, earlier); }
  let before = scan(lane, range.y - range.x).before;
  let places = allocate(lane, vec2u(COUNT_OBJECTS, queueCounter(1u)), select(vec2u(0u), vec2u(1u, batches), passes));
  if (!passes) { return; }

  lists[view.instancesAt + index] = word | DRAWN;
  // Slot 0 is left out, so that an id of 0 is no triangle.
  let object = view.objectsAt + places.x;
  objects[object] = objectOf(index, placed, 1u + atomicLoad(&slotsBeforeCell) + before - range.x);
  let item = Item(object, range.x, range.y);
  if (height == 1u) { writePieces(1u, item, places.y); } else { enqueue(height, item); }
}
