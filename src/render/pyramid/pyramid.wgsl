// Builds the depth pyramid in one dispatch. A workgroup makes its part of the levels up to 32 pixels, and merges its
// result into the coarser ones with atomics. pyramid.ts has the layout.

var<workgroup> tile: array<f32, 64>;

fn store(level: u32, texel: vec2u, depth: f32) {
  let shape = view.pyramidLevels[level];
  if (all(texel < shape.yz)) { finePyramid[shape.x + texel.y * shape.y + texel.x - COARSE_TEXELS] = ~bitcast<u32>(depth); }
}

// Outside the view everything counts as near, so that it never decides.
fn farthestPixel(texel: vec2u) -> f32 {
  var farthest = 1.0;
  for (var i = 0u; i < 16u; i++) {
    let pixel = texel * 4u + vec2u(i % 4u, i / 4u);
    if (any(pixel >= view.size)) { continue; }
    let nearest = nearestAt(pixel, WITH_HARDWARE);
    // The late phase draws over the hardware's early result, and wins all ties there. This copy settles them by id.
    if (WITH_HARDWARE) { visibility[pixelAt(pixel)] = nearest; }
    store(0u, pixel, bitcast<f32>(nearest.y));
    farthest = min(farthest, bitcast<f32>(nearest.y));
  }
  return farthest;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
  viewIndex = thread.z;
  tile[lane] = farthestPixel(thread.xy);
  store(1u, thread.xy, tile[lane]);
  workgroupBarrier();

  // Sixteen lanes make level 2, four level 3, and one each of the rest.
  let level = select(select(lane - 16u, 3u, lane < 20u), 2u, lane < 16u);
  if (level >= PYRAMID_LEVELS) { return; }
  let side = 1u << (min(level, FINE_LEVELS - 1u) - 1u);
  let corner = vec2u(lane, lane / (8u / side)) % (8u / side) * side;
  var farthest = 1.0;
  for (var y = corner.y; y < corner.y + side; y++) {
    for (var x = corner.x; x < corner.x + side; x++) { farthest = min(farthest, tile[y * 8u + x]); }
  }
  let texel = (thread.xy / 8u * 8u + corner) >> vec2u(level - 1u);
  if (level < FINE_LEVELS) {
    store(level, texel, farthest);
    return;
  }
  let shape = view.pyramidLevels[level];
  let index = texel.y * shape.y + texel.x;
  atomicMax(&coarsePyramid[shape.x + index], ~bitcast<u32>(farthest));
  atomicStore(&coarsePyramid[shape.w + index], 0u);
}
