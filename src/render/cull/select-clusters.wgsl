// Picks the clusters of the queued batches that have the right detail, culls them by frustum, size, facing and
// occlusion, and hands each survivor to a rasteriser. The late phase also takes those that the early one deferred.

// Tested in the mesh's own space, where the cone holds under any scale, shear or mirroring.
fn facesAway(box: Box, cluster: Cluster) -> bool {
  let cone = unpack4x8snorm(cluster.cone);
  if (cone.w == 1.0 || (box.state & (IS_TWO_SIDED | IS_DISPLACED)) != 0u) { return false; }
  let linear = axesOf(box.relativeFromLocal);
  let sight = select(view.forward, vec4f(box.center, 1.0) * box.relativeFromLocal, view.perspective == 1.0);
  // Both sides of the test are scaled by the determinant, which spares the division of a true inverse.
  let scale = determinant(linear);
  let localSight = (sight * cofactors(linear)) * sign(scale);
  let radius = cluster.radius * abs(scale) * view.perspective;
  return dot(localSight, normalize(cone.xyz)) > cone.w * (length(localSight) + radius) + radius;
}

// A group is tested by the same code as a source and as a parent, so exactly one of its two forms is drawn. The
// coarser one stands in for clusters that are missing.
fn isInCut(object: Object, cluster: Cluster) -> bool {
  var offsets = vec2u(cluster.parent, cluster.source);
  for (var side = 0u; side < 2u; side++) {
    if (offsets.x != 0u) {
      let address = geometryOf(object) + offsets.x;
      let group = loadGroup(address);
      let isCoarse = group.error <= allowedError(object, group) || (side == 1u && isPaged(object) && isMissing(pageBelow(address)));
      if (isCoarse == (side == 0u)) { return false; }
    }
    offsets = offsets.yx;
  }
  return true;
}

// What a thread has selected. `runs` has `SLOT_RUNS_BITS` for each cluster of its batch: how many go to compute.
struct Selection { runs: u32, runCount: u32, clusters: u32, triangles: u32 }

// Returns what the slot's word says besides its object.
fn route(selection: ptr<function, Selection>, place: u32, slot: u32, state: u32, triangles: u32, pixelsAcross: f32) -> u32 {
  (*selection).clusters++;
  (*selection).triangles += triangles;
  if (view.objectDraws != 0u) { return 0u; }
  let runs = (triangles + RUN_TRIANGLES - 1u) / RUN_TRIANGLES;
  let trianglePixels = pixelsAcross * inverseSqrt(f32(triangles) * 0.5);
  if (view.usesHardware == 0u || trianglePixels < view.splitPixels) {
    (*selection).runs |= runs << (place * SLOT_RUNS_BITS);
    (*selection).runCount += runs;
    return 0u;
  }
  let bin = state % BIN_COUNT;
  let orderGroup = phase() * ORDER_GROUPS + slot / slotsPerOrderGroup();
  atomicAdd(&counters[viewIndex][COUNT_HARDWARE_RUNS + orderGroup * BIN_COUNT + bin], runs);
  return (bin << SLOT_BIN_SHIFT) | (runs << SLOT_RUNS_SHIFT) | (phase() << SLOT_PHASE_SHIFT);
}

fn boxOfCluster(object: Object, cluster: Cluster) -> Box {
  let size = vec3f((vec3u(cluster.size) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
  let extent = size * vec3f(vec3u(1u) << positionBits(cluster)) * cluster.step * 0.5;
  // The centre is rounded to a float, which matters for a mesh far from its own origin.
  let center = cluster.origin + extent;
  let rounding = abs(center) * 0x1p-23f + displacementBound(object);
  let radius = (cluster.radius + length(rounding)) * greatestScale(object.relativeFromLocal);
  return Box(object.relativeFromLocal, center, extent + rounding, radius, object.state);
}

fn selectCluster(selection: ptr<function, Selection>, object: Object, batch: Item, place: u32) -> u32 {
  let cluster = clusterOf(object, batch.first + place);
  let isLone = batch.end == 1u;
  if (((WITH_RAW || WITH_PAGES) && triangleCount(cluster) == 0u) || (!isLone && !isInCut(object, cluster))) { return 0u; }
  if (isPaged(object)) { askForPages(object, cluster); }
  // A root that stands alone has passed all tests as an instance, and a deformed cluster is known only to be within
  // its instance. Only the choice of rasteriser needs their size.
  let isTested = !isLone && !isDeformed(object);
  var pixelsAcross = 0.0;
  if (isTested || view.usesHardware != 0u) {
    var box = boxOfCluster(object, cluster);
    if (isDeformed(object)) {
      let posed = loadMesh(object.geometry);
      box = Box(box.relativeFromLocal, posed.center, box.extent * posed.stretch, 0.0, box.state);
    }
    let footprint = footprintOf(box, view.clipFromRelative);
    if (isTested && view.culling != 0u && (!footprint.inView || facesAway(box, cluster) || keptOf(box) == KEEPS_NONE)) { return 0u; }
    if (isTested && isHidden(box)) { return SLOT_DEFERRED; }
    pixelsAcross = footprint.pixelsAcross;
  }
  return route(selection, place, object.slotOfRoot + batch.first + place, object.state, triangleCount(cluster), pixelsAcross);
}

// Adds what culling instances did in this phase to the frame's statistics.
fn reportInstances() {
  let count = atomicLoad(&counters[viewIndex][COUNT_OBJECTS]);
  atomicAdd(&counters[viewIndex][COUNT_DRAWN_OBJECTS], count - atomicExchange(&counters[viewIndex][COUNT_REPORTED_OBJECTS], count));
  atomicMax(&counters[viewIndex][COUNT_COARSENING], coarsening());
}

var<workgroup> batchCount: u32;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
  viewIndex = group.z;
  if (lane == 0u) { batchCount = endOfPhase(1u); }
  if (lane == 0u && group.x == 0u) { reportInstances(); }
  let batches = workgroupUniformLoad(&batchCount);
  // A thread for each cluster is quickest while there are threads to spare; after that, one for each batch.
  let lanesPerBatch = select(1u, BATCH_CLUSTERS, batches * BATCH_CLUSTERS <= groups.x * GROUP_SIZE);
  if (group.x * GROUP_SIZE >= batches * lanesPerBatch) { return; }

  var clusters = 0u;
  for (var first = group.x * GROUP_SIZE; first < batches * lanesPerBatch; first += groups.x * GROUP_SIZE) {
    var selection = Selection();
    var firstSlot = 0u;
    if (first + lane < batches * lanesPerBatch) {
      let batch = loadItem(1u, (first + lane) / lanesPerBatch);
      if (batch.end > batch.first) {
        let object = objects[batch.object];
        let seenEarly = isStage(STAGE_LATE) && (object.state & IS_LATE) == 0u;
        var words = 0u;
        firstSlot = object.slotOfRoot + batch.first;
        for (var place = lane % lanesPerBatch; place < batch.end - batch.first; place += lanesPerBatch) {
          let at = view.slotsAt + firstSlot + place;
          if (seenEarly && (lists[at] & SLOT_DEFERRED) == 0u) { continue; }
          let word = selectCluster(&selection, object, batch, place);
          lists[at] = batch.object | word;
          words |= word;
        }
        // A thread that has seen a whole batch can spare the late phase from loading its object.
        if (lanesPerBatch == 1u && (words & SLOT_DEFERRED) == 0u) { lists[itemAt(1u, first + lane) + 2u] = 0u; }
      }
    }
    clusters += selection.clusters;
    var next = allocate(lane, vec2u(COUNT_COMPUTE_RUNS + phase(), COUNT_TRIANGLES), vec2u(selection.runCount, selection.triangles)).x;
    next += phase() * atomicLoad(&counters[viewIndex][COUNT_COMPUTE_RUNS]);
    for (var slot = firstSlot; selection.runs != 0u; slot++) {
      let runs = extractBits(selection.runs, 0u, SLOT_RUNS_BITS);
      for (var run = 0u; run < runs; run++) { lists[computeRunAt(next + run)] = slot * RUNS_PER_SLOT + run; }
      next += runs;
      selection.runs >>= SLOT_RUNS_BITS;
    }
  }
  _ = allocate(lane, vec2u(COUNT_CLUSTERS), vec2u(clusters, 0u));
}
