// Tests the instances in view for occlusion. Each that passes becomes an object, and its clusters are queued in
// batches. Each that fails keeps its first slot in the list, for the late phase.

fn addObject(index: u32, placed: Placed, firstSlot: u32) {
  let rows = placed.box.relativeFromLocal;
  let mirrored = select(0u, IS_MIRRORED, determinant(axesOf(rows)) < 0.0);
  let seed = (index * 0x9e3779b9u) & 0xffff0000u;
  let state = placed.box.state | mirrored | (phase() * IS_LATE) | seed;
  let object = atomicAdd(&counters[COUNT_OBJECTS], 1u);
  objects[object] = Object(rows, firstSlot, placed.mesh.clusters, placed.material, state);

  let clusters = placed.mesh.clusterCount;
  let batches = (clusters + BATCH_CLUSTERS - 1u) / BATCH_CLUSTERS;
  let firstBatch = atomicAdd(&counters[COUNT_BATCHES], batches);
  for (var batch = 0u; batch < batches; batch++) {
    let at = view.batchesAt + (firstBatch + batch) * 2u;
    lists[at] = object;
    // Its last cluster, which implies its first.
    lists[at + 1u] = min((batch + 1u) * BATCH_CLUSTERS, clusters) - 1u;
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var groupBase = 0u;
  if (!isStage(STAGE_LATE)) {
    var partial = 0u;
    for (var other = lane; other < group.x; other += GROUP_SIZE) { partial += lists[view.groupTotalsAt + other]; }
    groupBase = scan(lane, vec4u(partial)).total.x;
  }
  for (var block = 0u; block < view.blocksPerGroup; block++) {
    let index = instanceIndex(group.x, block, lane);
    if (index >= view.instanceCount || lists[index] == NONE) { continue; }
    let firstSlot = groupBase + lists[index];
    let placed = place(index);
    let hidden = isHidden(placed.box);
    lists[index] = select(NONE, firstSlot, hidden);
    if (!hidden) { addObject(index, placed, firstSlot); }
  }
}
