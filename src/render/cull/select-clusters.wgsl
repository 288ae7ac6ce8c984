// Picks the clusters of the queued batches that have the right detail, culls them by frustum, size, facing and
// occlusion, and hands each survivor to a rasteriser. The late phase also takes those that the early one deferred.

// Tested in the mesh's own space, where the cone holds under any scale, shear or mirroring.
fn facesAway(box: Box, packedCone: u32) -> bool {
  let cone = unpack4x8snorm(packedCone);
  if (cone.w == 1.0 || (box.state & IS_TWO_SIDED) != 0u) { return false; }
  let linear = axesOf(box.relativeFromLocal);
  let sight = select(view.forward, vec4f(box.center, 1.0) * box.relativeFromLocal, view.perspective == 1.0);
  // Both sides of the test are scaled by the determinant, which spares the division of a true inverse.
  let scale = determinant(linear);
  let localSight = (sight * cofactors(linear)) * sign(scale);
  let radius = length(box.extent) * abs(scale) * view.perspective;
  return dot(localSight, normalize(cone.xyz)) > cone.w * (length(localSight) + radius) + radius;
}

// A group is tested by the same code as a source and as a parent, so exactly one of its two forms is drawn.
fn isInCut(object: Object, cluster: Cluster) -> bool {
  var offsets = vec2u(cluster.parent, cluster.source);
  for (var side = 0u; side < 2u; side++) {
    if (offsets.x != 0u && isGoodEnough(object, loadGroup(object.geometry + offsets.x), 1.0) == (side == 0u)) { return false; }
    offsets = offsets.yx;
  }
  return true;
}

// Returns what the slot's word says besides its object.
fn queueForRaster(slot: u32, state: u32, triangles: u32, pixelsAcross: f32) -> u32 {
  atomicAdd(&counters[COUNT_CLUSTERS], 1u);
  atomicAdd(&counters[COUNT_TRIANGLES], triangles);
  if (view.objectDraws != 0u) { return 0u; }
  let runs = (triangles + RUN_TRIANGLES - 1u) / RUN_TRIANGLES;
  let trianglePixels = pixelsAcross * inverseSqrt(f32(triangles) * 0.5);
  if (view.usesHardware != 0u && trianglePixels >= view.splitPixels) {
    let bin = state % BIN_COUNT;
    let orderGroup = phase() * ORDER_GROUPS + slot / slotsPerOrderGroup();
    atomicAdd(&counters[COUNT_HARDWARE_RUNS + orderGroup * BIN_COUNT + bin], runs);
    return (bin << SLOT_BIN_SHIFT) | (runs << SLOT_RUNS_SHIFT) | (phase() << SLOT_PHASE_SHIFT);
  }
  var first = atomicAdd(&counters[COUNT_COMPUTE_RUNS + phase()], runs);
  if (isStage(STAGE_LATE)) { first += atomicLoad(&counters[COUNT_COMPUTE_RUNS]); }
  for (var run = 0u; run < runs; run++) { lists[computeRunAt(first + run)] = slot * RUNS_PER_SLOT + run; }
  return 0u;
}

fn selectCluster(slot: u32, object: Object, cluster: Cluster) -> u32 {
  if (!isInCut(object, cluster)) { return 0u; }
  let size = vec3f((vec3u(cluster.size) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
  let extent = size * vec3f(vec3u(1u) << positionBits(cluster)) * cluster.step * 0.5;
  // The centre is rounded to a float, which matters for a mesh far from its own origin.
  let center = cluster.origin + extent;
  let box = Box(object.relativeFromLocal, center, extent + abs(center) * 0x1p-23f, object.state);
  let footprint = footprintOf(box, view.clipFromRelative);
  if (view.culling != 0u && (!footprint.inView || facesAway(box, cluster.cone))) { return 0u; }
  if (isHidden(box)) { return SLOT_DEFERRED; }
  return queueForRaster(slot, object.state, triangleCount(cluster), footprint.pixelsAcross);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = queued(1u).y * BATCH_CLUSTERS;
  for (var job = thread.x; job < end; job += groups.x * GROUP_SIZE) {
    let batch = loadItem(1u, job / BATCH_CLUSTERS);
    let index = batch.first + job % BATCH_CLUSTERS;
    if (index >= batch.end) { continue; }
    let object = objects[batch.object];
    let slot = object.slotOfRoot + index;
    let seenEarly = isStage(STAGE_LATE) && (object.state & IS_LATE) == 0u;
    if (seenEarly && (lists[view.slotsAt + slot] & SLOT_DEFERRED) == 0u) { continue; }
    lists[view.slotsAt + slot] = batch.object | selectCluster(slot, object, clusterOf(object, index));
  }
}
