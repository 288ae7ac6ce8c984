// Marks which triangles of the hardware's runs can cover a pixel. Half of them face away and most small ones fall
// between the pixels' centres, and the hardware would take far longer to find that out.

// The hardware's vertices come from another compilation, so only what is clearly so counts: by more than this, in pixels.
fn doubtOf(triangle: Triangle, nearestW: f32) -> f32 {
  let rounding = length(vec4f(0, 0, 0, 1) * triangle.object.relativeFromLocal) * 0x1p-21f;
  let pixelsPerUnit = length(transpose(view.clipFromRelative)[1].xyz) * f32(view.size.y) * 0.5;
  return view.snapStep / 512.0 + 1.0 / 128.0 + rounding * pixelsPerUnit / nearestW;
}

fn mayCover(triangle: Triangle) -> bool {
  let clip = clipCorners(triangle, localCorners(triangle));
  if (!isSnappable(clip[0]) || !isSnappable(clip[1]) || !isSnappable(clip[2])) { return true; }
  let doubt = doubtOf(triangle, min(clip[0].w, min(clip[1].w, clip[2].w)));
  let corners = mat3x2f(pixelFromNdc(clip[0].xy / clip[0].w), pixelFromNdc(clip[1].xy / clip[1].w), pixelFromNdc(clip[2].xy / clip[2].w));
  let low = max(ceil(min(corners[0], min(corners[1], corners[2])) - doubt - 0.5), vec2f(0.0));
  let high = min(floor(max(corners[0], max(corners[1], corners[2])) + doubt - 0.5), vec2f(view.size - 1u));
  if (any(low > high)) { return false; }

  // Twice the areas between a pixel's centre and each edge. With y down, a front face's are negative inside it.
  let x = transpose(corners)[0] - (low.x + 0.5);
  let y = transpose(corners)[1] - (low.y + 0.5);
  let areas = x * y.yzx - y * x.yzx;
  let reaches = abs(x) + abs(y) + doubt;
  let slacks = (reaches + reaches.yzx) * doubt;
  if (!hasState(triangle, IS_TWO_SIDED) && dot(areas - slacks, vec3f(1.0)) > 0.0) { return false; }
  return any(low < high) || all(areas <= slacks) || all(areas >= -slacks);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = filteredRuns();
  let lane = thread.x % RUN_TRIANGLES;
  for (var place = thread.x / RUN_TRIANGLES; place < end; place += groups.x * GROUP_SIZE / RUN_TRIANGLES) {
    let triangle = loadTriangle(lists[view.runsAt + place] * RUN_TRIANGLES + lane);
    if (triangle.exists && (view.culling == 0u || mayCover(triangle))) { atomicOr(&survivors[maskAt(place)], 1u << lane); }
  }
}
