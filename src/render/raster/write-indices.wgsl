// Writes the index buffer for as many of the hardware's runs as it has room for.
@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = atomicLoad(&counters[viewIndex][COUNT_INDEXED_RUNS]);
  let lane = thread.x % RUN_TRIANGLES;
  for (var place = thread.x / RUN_TRIANGLES; place < end; place += groups.x * GROUP_SIZE / RUN_TRIANGLES) {
    let run = lists[view.runsAt + place];
    let triangle = triangleOfSlot(run / RUNS_PER_SLOT, run % RUNS_PER_SLOT * RUN_TRIANGLES + lane);
    var codes = IS_CORNER + lane * 3u + vec3u(0u, 1u, 2u);
    // A widened corner depends on its triangle, as does one that is displaced with its face's normal. A raw cluster's
    // vertices have no short numbers.
    let needsFace = hasState(triangle, IS_DISPLACED) && !hasAttribute(triangle, HAS_NORMAL);
    if (!isWidened(triangle) && !needsFace && !isRaw(triangle.cluster)) { codes = vec3u(codes.x, triangle.corners.yz); }
    if (!triangle.exists) { codes = vec3u(0u); }
    for (var corner = 0u; corner < 3u; corner++) {
      indices[(place * RUN_TRIANGLES + lane) * 3u + corner] = IS_INDEXED | (place << INDEX_RUN_SHIFT) | codes[corner];
    }
  }
}
