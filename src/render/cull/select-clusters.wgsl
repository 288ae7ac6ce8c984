// Culls the clusters of the queued batches by frustum, size, facing and occlusion, and hands each survivor to a
// rasteriser. The late phase takes the new objects' clusters, and those that the early phase deferred.

// Tested in the mesh's own space, where the cone holds under any scale, shear or mirroring.
fn facesAway(object: Object, cluster: Cluster) -> bool {
  let cone = unpack4x8snorm(cluster.cone);
  if (cone.w == 1.0 || (object.state & IS_TWO_SIDED) != 0u) { return false; }
  let linear = axesOf(object.relativeFromLocal);
  let perspective = view.perspective == 1.0;
  let sight = select(view.forward, vec4f(cluster.center, 1.0) * object.relativeFromLocal, perspective);
  // Both sides of the test are scaled by the determinant, which spares the division of a true inverse.
  let scale = determinant(linear);
  let localSight = (sight * cofactors(linear)) * sign(scale);
  let radius = length(cluster.extent) * abs(scale) * view.perspective;
  return dot(localSight, normalize(cone.xyz)) > cone.w * (length(localSight) + radius) + radius;
}

// Returns what the slot's word says besides its object.
fn queueForRaster(slot: u32, state: u32, triangles: u32, pixelsAcross: f32) -> u32 {
  atomicAdd(&counters[COUNT_CLUSTERS], 1u);
  atomicAdd(&counters[COUNT_TRIANGLES], triangles);
  if (isStage(STAGE_OBJECT_DRAWS)) { return 0u; }
  let runs = (triangles + RUN_TRIANGLES - 1u) / RUN_TRIANGLES;
  let trianglePixels = pixelsAcross * inverseSqrt(f32(triangles) * 0.5);
  if (view.usesHardware != 0u && trianglePixels >= view.splitPixels) {
    let bin = state % BIN_COUNT;
    let orderGroup = phase() * ORDER_GROUPS + slot / view.slotsPerOrderGroup;
    atomicAdd(&counters[COUNT_HARDWARE_RUNS + orderGroup * BIN_COUNT + bin], runs);
    return (bin << SLOT_BIN_SHIFT) | (runs << SLOT_RUNS_SHIFT) | (phase() << SLOT_PHASE_SHIFT);
  }
  var first = atomicAdd(&counters[COUNT_COMPUTE_RUNS + phase()], runs);
  if (isStage(STAGE_LATE)) { first += atomicLoad(&counters[COUNT_COMPUTE_RUNS]); }
  for (var run = 0u; run < runs; run++) { lists[computeRunAt(first + run)] = slot * RUNS_PER_SLOT + run; }
  return 0u;
}

fn selectCluster(slot: u32, object: Object, cluster: Cluster) -> u32 {
  let box = Box(object.relativeFromLocal, cluster.center, cluster.extent, object.state);
  let footprint = footprintOf(box, view.clipFromRelative);
  if (view.culling != 0u && (!footprint.inView || facesAway(object, cluster))) { return 0u; }
  if (isHidden(box)) { return SLOT_DEFERRED; }
  return queueForRaster(slot, object.state, cluster.triangleCount, footprint.pixelsAcross);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = atomicLoad(&counters[COUNT_BATCHES]) * BATCH_CLUSTERS;
  for (var item = thread.x; item < end; item += groups.x * GROUP_SIZE) {
    let at = view.batchesAt + item / BATCH_CLUSTERS * 2u;
    let objectIndex = lists[at];
    let last = lists[at + 1u];
    let index = last - last % BATCH_CLUSTERS + item % BATCH_CLUSTERS;
    if (index > last) { continue; }
    let object = objects[objectIndex];
    let slot = object.firstSlot + index;
    let seenEarly = isStage(STAGE_LATE) && (object.state & IS_LATE) == 0u;
    if (seenEarly && (lists[view.slotsAt + slot] & SLOT_DEFERRED) == 0u) { continue; }
    let cluster = loadCluster(object.clusters + index * QUADS_OF_CLUSTER);
    lists[view.slotsAt + slot] = objectIndex | selectCluster(slot, object, cluster);
  }
}
