// Writes the index buffer for the triangles that are kept, and the draws.

fn keptBefore(place: u32) -> u32 {
  return survivors[maskAt(place) + 1u];
}

// A bin has an indexed draw for the runs that the index buffer has room for, and a plain one for any after those.
fn writeDraws(bin: u32) {
  var fitting = vec2u(0u, filteredRuns());
  while (fitting.x < fitting.y) {
    let middle = (fitting.x + fitting.y + 1u) / 2u;
    fitting = select(vec2u(fitting.x, middle - 1u), vec2u(middle, fitting.y), keptBefore(middle) <= view.indexedTriangles);
  }
  let runs = vec2u(startOfBin(bin), startOfBin(bin + 1u));
  let indexed = vec2u(keptBefore(min(runs.x, fitting.x)), keptBefore(min(runs.y, fitting.x))) * 3u;
  let plain = max(runs, fitting.xx) * RUN_TRIANGLES * 3u;
  var args = array(indexed.y - indexed.x, 1u, indexed.x, 0u, 0u, plain.y - plain.x, 1u, plain.x);
  for (var i = 0u; i < 8u; i++) { atomicStore(&counters[viewIndex][COUNT_DRAWS + bin * DRAW_WORDS + i], args[i]); }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if (thread.x < BIN_COUNT) { writeDraws(thread.x); }
  let end = filteredRuns();
  let lane = thread.x % RUN_TRIANGLES;
  for (var place = thread.x / RUN_TRIANGLES; place < end; place += groups.x * GROUP_SIZE / RUN_TRIANGLES) {
    let mask = survivors[maskAt(place)];
    let at = keptBefore(place) + countOneBits(extractBits(mask, 0u, lane));
    if (extractBits(mask, lane, 1u) == 0u || at >= view.indexedTriangles) { continue; }
    let triangle = loadTriangle(lists[view.runsAt + place] * RUN_TRIANGLES + lane);
    var codes = IS_CORNER + lane * 3u + vec3u(0u, 1u, 2u);
    // A widened corner depends on its triangle, as does one that is displaced with its face's normal. A raw cluster's
    // vertices have no short numbers.
    let needsFace = hasState(triangle, IS_DISPLACED) && !hasAttribute(triangle, HAS_NORMAL);
    if (!isWidened(triangle) && !needsFace && !isRaw(triangle.cluster)) { codes = vec3u(codes.x, triangle.corners.yz); }
    for (var corner = 0u; corner < 3u; corner++) { indices[at * 3u + corner] = IS_INDEXED | (place << INDEX_RUN_SHIFT) | codes[corner]; }
  }
}
