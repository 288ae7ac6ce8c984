// Culls cells and instances by frustum and size, picks the levels of detail that each survivor can use, and counts
// the slots that their clusters would take at each coarsening. A cell whose box is out of date gets a new one.

var<workgroup> slotTotals: array<atomic<u32>, 4>;

fn widenCell(box: Box) {
  let center = vec4f(box.center, 1.0) * box.relativeFromLocal + view.eyeOffset;
  let extent = extentAfter(box.relativeFromLocal, box.extent);
  widenReaches(center - extent, center + extent);
}

fn widenDepthRange(footprint: Footprint) {
  let distances = bitcast<vec2u>(max(-vec2f(footprint.farthestZ, footprint.nearestZ), vec2f(1e-20)));
  let bits = vec2u(distances.x, NEAREST_BITS_FROM - distances.y);
  for (var end = 0u; end < 2u; end++) {
    let counter = &counters[viewIndex][COUNT_DEPTH_RANGE + end];
    if (atomicLoad(counter) < bits[end]) { atomicMax(counter, bits[end]); }
  }
}

fn pickLevels(placed: Placed) -> u32 {
  let allowed = allowedErrors(placed.box.relativeFromLocal, placed.mesh.lodSphere);
  let least = allowedStored(allowed.x / LOD_SLACK, placed.mesh.stretch, placed.displacement);
  let most = allowedStored(allowed.y * LOD_SLACK, placed.mesh.stretch, placed.displacement);
  var first = vec3u(0u);
  var last = vec3u(0u);
  for (var index = 0u; index < placed.mesh.levelCount; index++) {
    let level = loadLevel(placed.mesh.levels + index);
    let isNeeded = vec3f(level.greatestParentError) > least;
    if (index > 0u && !isNeeded.x) { break; }
    first += vec3u(vec3f(level.leastError) > most);
    last += vec3u(isNeeded);
  }
  return dot((min(first, last) | (last << vec3u(LEVEL_BITS))) << LEVEL_SHIFTS, vec3u(1u));
}

// Hidden; or a GPU mesh that is empty, which has a negative radius; or so far out that it would spoil its cell's box.
fn isNothing(placed: Placed) -> bool {
  let reach = length(vec4f(placed.box.center, 1.0) * placed.box.relativeFromLocal) + placed.box.radius;
  return isCollapsed(placed.box.relativeFromLocal) || placed.mesh.radius < 0.0 || !isFinite(reach) || reach > 1e18;
}

// Returns the instance's word in the lists.
fn countInstance(index: u32, measureCell: bool) -> u32 {
  let instance = loadInstance(index * QUADS_OF_INSTANCE);
  if (instance.mesh == 0u) { return 0u; }
  let placed = place(instance, index);
  // Under CPU encoding even what is nothing has its slots, but it is not measured.
  let isSomething = !isNothing(placed);
  if (!isSomething && view.objectDraws == 0u) { return 0u; }
  if (isSomething && measureCell) { widenCell(placed.box); }
  let footprint = footprintOf(placed.box, view.clipFromRelative);
  if (isSomething && footprint.inView && view.perspective == 0.0) { widenDepthRange(footprint); }
  if ((!footprint.inView || placed.isCutAway) && view.culling != 0u) { return 0u; }
  if ((placed.box.state & view.drawnStates.x) != view.drawnStates.y) { return 0u; }
  let word = IN_VIEW | pickLevels(placed);
  for (var option = 0u; option <= ROOTS_ONLY; option++) {
    let range = clusterRange(placed.mesh, word, option);
    atomicAdd(&slotTotals[option], range.y - range.x);
  }
  return word;
}

fn reportTotal(cell: u32, option: u32) {
  let total = atomicLoad(&slotTotals[option]);
  lists[view.cellTotalsAt + cell * 4u + option] = total;
  if (total == 0u) { return; }
  atomicAdd(&counters[viewIndex][COUNT_REGION_SLOTS + cell / REGION_CELLS * 4u + option], total);
  // The sum can wrap, but not before it has passed the room that there is.
  let sum = atomicAdd(&counters[viewIndex][COUNT_SLOTS + option], total) + total;
  if (sum >= view.slotCount) { atomicOr(&counters[viewIndex][COUNT_OVERFLOWS], 1u << option); }
}

@compute @workgroup_size(CELL_INSTANCES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  viewIndex = group.z;
  let index = group.x * CELL_INSTANCES + lane;
  let cell = cells[group.x];
  // Of the views in a batch only the first uses the cell here, since it may be writing it. Shadows come after that.
  let isStale = viewIndex == 0u && cell.version != view.sceneVersion;
  let isTested = (viewIndex == 0u || view.isShadow != 0u) && !isStale && view.culling != 0u;
  if (index < view.instanceCount && view.isDue != 0u && (!isTested || isInFrustum(toClip(boxOfCell(cell), view.clipFromRelative)))) {
    lists[view.instancesAt + index] = countInstance(index, isStale);
  }
  workgroupBarrier();
  if (lane <= ROOTS_ONLY) { reportTotal(group.x, lane); }
  if (lane == 0u && isStale) {
    let isEmpty = atomicLoad(&reaches[0]) == 0u;
    let along = reachAt(0u);
    let against = reachAt(3u);
    let rounding = (length(along) + length(against) + f32(WORLD_CELL_SIZE)) * 1e-6;
    cells[group.x] = InstanceCell(view.eyeCell, view.sceneVersion, (along - against) * 0.5, select((along + against) * 0.5 + rounding, vec3f(-1.0), isEmpty));
  }
}
