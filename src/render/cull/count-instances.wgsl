// Culls instances by frustum and size, and gives each survivor a slot for each of its clusters. Slots follow the
// order of the instances, so the higher id that wins a tie in depth is the same triangle in every frame.

fn widenDepthRange(footprint: Footprint) {
  let distances = bitcast<vec2u>(max(-vec2f(footprint.farthestZ, footprint.nearestZ), vec2f(1e-20)));
  let bits = vec2u(distances.x, NEAREST_BITS_FROM - distances.y);
  for (var end = 0u; end < 2u; end++) {
    let counter = &counters[COUNT_DEPTH_RANGE + end];
    if (atomicLoad(counter) < bits[end]) { atomicMax(counter, bits[end]); }
  }
}

fn slotsFor(index: u32) -> u32 {
  if (index >= view.instanceCount) { return 0u; }
  let placed = place(index);
  if (placed.mesh.clusterCount == 0u) { return 0u; }
  let footprint = footprintOf(placed.box, view.clipFromRelative);
  if (footprint.inView && view.perspective == 0.0) { widenDepthRange(footprint); }
  return select(0u, placed.mesh.clusterCount, footprint.inView || view.culling == 0u);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var total = 0u;
  for (var block = 0u; block < view.blocksPerGroup; block++) {
    let index = instanceIndex(group.x, block, lane);
    let slots = slotsFor(index);
    let sums = scan(lane, vec4u(slots));
    if (index < view.instanceCount) { lists[index] = select(NONE, total + sums.before.x, slots > 0u); }
    total += sums.total.x;
  }
  if (lane == 0u) { lists[view.groupTotalsAt + group.x] = total; }
}
