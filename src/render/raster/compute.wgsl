// The compute rasteriser. A thread takes one triangle of a run, and draws it if it is small. A large one it shares
// out, and a second dispatch draws that with a thread for each column, or for every n-th pixel of a column.
// It uses no workgroup memory and no barriers, which software drivers pay dearly for.

// The most work that a thread does alone, in pixels. A pixel with an alpha of its own costs many plain ones.
const MAX_ALONE = 128 / i32(PIXEL_COST);
const MAX_ALONE_MASKED = 16;
const COLUMN_COST = 3;
// About how many a thread draws of a triangle that is shared out.
const SHARED_PIXELS = 16u / PIXEL_COST;
// The log2 of the most threads in a column.
const MAX_COLUMN_SHIFT = select(4u, 5u, PIXEL_COST > 1u);

const NONE = 0xffffffffu;
// Specks pile up deep on a pixel, and most are hidden as they land. The id pass skips runs that have no other kind.
const MAX_SPECK = 16;
const MAY_WIN = 1u << 31u;

fn shareCounter() -> u32 {
  return COUNT_SHARES + select(phase(), 2u, isStage(STAGE_IDS));
}

// The items of this dispatch. The id pass comes once, for the runs of both phases.
fn itemRange() -> vec2u {
  if (isStage(STAGE_AGAIN)) { return vec2u(0u, min(atomicLoad(&counters[viewIndex][shareCounter()]), view.shareCapacity)); }
  let early = atomicLoad(&counters[viewIndex][COUNT_COMPUTE_RUNS]);
  return vec2u(early * phase(), early + atomicLoad(&counters[viewIndex][COUNT_COMPUTE_RUNS + 1u]));
}

// Queues a share for each `RUN_TRIANGLES` threads. If the list is full the caller draws the triangle: slow, but whole.
fn shareOut(id: u32, threads: u32) -> bool {
  let shares = (threads + RUN_TRIANGLES - 1u) / RUN_TRIANGLES;
  let first = atomicAdd(&counters[viewIndex][shareCounter()], shares);
  for (var share = first; share < min(first + shares, view.shareCapacity); share++) {
    lists[view.sharesAt + share * 2u] = id;
    lists[view.sharesAt + share * 2u + 1u] = (share - first) * RUN_TRIANGLES;
  }
  return first + shares <= view.shareCapacity;
}

fn opacityAt(triangle: Triangle, clip: mat3x4f, pixel: vec2u) -> f32 {
  let weights = weightsAt(mat3x4f(snappedClip(clip[0]), snappedClip(clip[1]), snappedClip(clip[2])), pixel);
  let at = interpolateUv(cornerUvs(triangle, maskUvSet(triangle.object)), weights);
  askFrom(pixel);
  return opacityOf(triangle.object.material, triangle.object.state, cornerColors(triangle) * weights.at, at);
}

// `thread` is this thread's place among those that share the triangle, or NONE. Returns whether it may show.
fn rasterise(slot: u32, index: u32, thread: u32) -> bool {
  let id = (slot << TRIANGLE_BITS) | index;
  let triangle = triangleOfSlot(slot, index);
  if (!triangle.exists) { return false; }
  let clip = clipCorners(triangle, localCorners(triangle));
  let screen = setUp(clip, hasState(triangle, IS_TWO_SIDED));
  if (any(screen.low > screen.high)) { return false; }

  let masked = WITH_MASKS && hasState(triangle, IS_MASKED);
  let varies = masked && opacityVaries(triangle);
  let width = screen.high.x - screen.low.x + 1;
  let columnShift = min(32u - countLeadingZeros(u32(screen.columnPixels - 1) / SHARED_PIXELS), MAX_COLUMN_SHIFT);
  // This thread's first column and row, and the log2 of its step between rows.
  var start = vec2i(screen.low.x, 0);
  var rowShift = 0u;
  if (thread != NONE) {
    start += vec2i(i32(thread) % width, i32(thread) / width);
    rowShift = columnShift;
    if (start.y >= 1i << rowShift) { return false; }
  } else if (width * (screen.columnPixels + COLUMN_COST) > select(MAX_ALONE, MAX_ALONE_MASKED, varies)) {
    if (shareOut(id, u32(width) << columnShift)) { return true; }
  }

  var fragment = Sample(id, triangle.object.state, -1.0, width * screen.columnPixels <= MAX_SPECK, screen.isBack);
  depthSlope = abs(screen.depthPlane.y) + abs(screen.depthPlane.z);
  var mayWin = false;
  // The loops count from 0 by 1, which spares them the compiler's guard against running for ever.
  let columnCount = select(1, width, thread == NONE);
  for (var column = 0; column < columnCount; column++) {
    let rows = rowsInColumn(screen, start.x + column);
    let rowCount = ((rows.y - rows.x - start.y) >> rowShift) + 1;
    for (var row = 0; row < rowCount; row++) {
      let pixel = start + vec2i(column, rows.x + (row << rowShift));
      let depth = depthAt(screen, pixel);
      let at = pixelAt(vec2u(pixel));
      var isCut = (varies && !mayShow(at, bitcast<u32>(depth))) || (WITH_SECTIONS && masked && isCutAway(vec2u(pixel), depth));
      if (masked && !isCut) {
        if (varies || fragment.opacity < 0.0) { fragment.opacity = opacityAt(triangle, clip, vec2u(pixel)); }
        isCut = !isThere(fragment.opacity, vec2u(pixel), fragment.state);
      }
      if (depth <= 1.0 && !isCut) { mayWin |= writePixel(at, bitcast<u32>(depth), fragment); }
    }
  }
  return mayWin;
}

// With one run in a workgroup, a CPU's compiler sees that the lanes share their cluster, and loads it once for all.
const RUNS_PER_GROUP = select(GROUP_SIZE / RUN_TRIANGLES, 1u, WITH_SOFTWARE);

@compute @workgroup_size(RUN_TRIANGLES, RUNS_PER_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  viewIndex = group.z;
  let range = itemRange();
  let isShare = isStage(STAGE_AGAIN);
  let lane = thread.x;
  let first = range.x + group.x * RUNS_PER_GROUP + select(thread.y, 0u, WITH_SOFTWARE);
  for (var item = first; item < range.y; item += groups.x * RUNS_PER_GROUP) {
    let at = select(computeRunAt(item), view.sharesAt + item * 2u, isShare);
    let word = lists[at];
    if (HAS_ID_PASS && isStage(STAGE_IDS) && !isShare && word < MAY_WIN) { continue; }
    let firstId = select(word % MAY_WIN * RUN_TRIANGLES, word, isShare);
    let index = firstId % (1u << TRIANGLE_BITS) + select(lane, 0u, isShare);
    let mayWin = rasterise(firstId >> TRIANGLE_BITS, index, select(NONE, lists[at + 1u] + lane, isShare));
    // Several threads may write this, all with the same value.
    if (HAS_ID_PASS && mayWin && !isShare && word < MAY_WIN) { lists[at] = word | MAY_WIN; }
  }
}
