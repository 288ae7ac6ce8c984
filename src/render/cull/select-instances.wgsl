// Tests the cells and instances in view for occlusion. Each instance that passes becomes an object, and its clusters
// are queued. Slots follow the order of the instances, hidden ones too, so the higher id that wins a tie in depth is
// the same triangle in every frame and in either phase.

alias Addend = u32;
const SCAN_ROW = 16u;
const_assert SCAN_ROW * SCAN_ROW == CELL_INSTANCES;

var<workgroup> isCellSkipped: bool;
var<workgroup> slotsBeforeCell: atomic<u32>;

fn addObject(index: u32, placed: Placed, firstSlot: u32, range: vec2u) {
  let rows = placed.box.relativeFromLocal;
  let mirrored = select(0u, IS_MIRRORED, determinant(axesOf(rows)) < 0.0);
  let seed = (index * 0x9e3779b9u) & 0xffff0000u;
  let state = placed.box.state | mirrored | (phase() * IS_LATE) | seed;
  atomicAdd(&counters[COUNT_DRAWN_OBJECTS], 1u);
  let object = atomicAdd(&counters[COUNT_OBJECTS], 1u);
  objects[object] = Object(rows, firstSlot - range.x, placed.mesh.geometry, placed.material, state);

  var height = 1u;
  while (height < MAX_TREE_HEIGHT && range.y - range.x > clustersUnder(height + 1u)) { height++; }
  // Batches can start anywhere, and higher items must keep to their nodes.
  enqueue(height, Item(object, range.x, range.y), range.x - select(range.x % clustersUnder(height), 0u, height == 1u));
}

// This lane's share of the slots of earlier cells: a whole region, or a cell of this one's region.
fn earlierSlots(cell: u32, lane: u32, option: u32) -> u32 {
  let region = cell / REGION_CELLS;
  if (lane < region) { return atomicLoad(&counters[COUNT_REGION_SLOTS + lane * 4u + option]); }
  let other = region * REGION_CELLS + lane - region;
  return select(0u, lists[view.cellTotalsAt + min(other, cell) * 4u + option], other < cell);
}

@compute @workgroup_size(CELL_INSTANCES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let option = coarsening();
  if (lane == 0u) {
    isCellSkipped = lists[view.cellTotalsAt + group.x * 4u + option] == 0u || isHidden(boxOfCell(cells[group.x]));
    if (group.x == 0u) { atomicMax(&counters[COUNT_COARSENING], option); }
  }
  if (workgroupUniformLoad(&isCellSkipped)) { return; }

  let index = group.x * CELL_INSTANCES + lane;
  let word = select(0u, lists[index], index < view.instanceCount);
  var range = vec2u(0u);
  if (word != 0u) { range = clusterRange(loadMesh(loadInstance(index * QUADS_OF_INSTANCE).mesh), word, option); }
  let earlier = earlierSlots(group.x, lane, option);
  if (earlier > 0u) { atomicAdd(&slotsBeforeCell, earlier); }
  let before = scan(lane, range.y - range.x).before;
  if (word == 0u || (word & DRAWN) != 0u) { return; }

  let placed = place(loadInstance(index * QUADS_OF_INSTANCE));
  if (isHidden(placed.box)) { return; }
  lists[index] = word | DRAWN;
  // Slot 0 is left out, so that an id of 0 is no triangle.
  addObject(index, placed, 1u + atomicLoad(&slotsBeforeCell) + before, range);
}
