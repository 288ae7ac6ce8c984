// Builds the depth pyramid, in which a texel holds the farthest depth under it. A workgroup makes its part of four
// levels: the first dispatch from the pixels, and the second from the first's coarsest level.

var<workgroup> tile: array<f32, 64>;

// Outside the view everything counts as near, so that it never decides.
fn farthestPixel(texel: vec2u) -> f32 {
  var farthest = 1.0;
  for (var i = 0u; i < 16u; i++) {
    let pixel = texel * 4u + vec2u(i % 4u, i / 4u);
    if (any(pixel >= view.size)) { continue; }
    let nearest = nearestAt(pixel);
    // The late phase draws over the hardware's early result, and wins all ties there. This copy settles them by id.
    if (view.usesHardware != 0u) { visibility[pixel.y * view.size.x + pixel.x] = nearest; }
    farthest = min(farthest, bitcast<f32>(nearest.y));
  }
  return farthest;
}

fn farthestTexel(level: u32, texel: vec2u) -> f32 {
  let shape = view.pyramidLevels[level];
  var farthest = 1.0;
  for (var i = 0u; i < 4u; i++) {
    let finer = texel * 2u + vec2u(i % 2u, i / 2u);
    if (all(finer < shape.yz)) { farthest = min(farthest, pyramid[shape.x + finer.y * shape.y + finer.x]); }
  }
  return farthest;
}

fn store(level: u32, texel: vec2u, depth: f32) {
  let shape = view.pyramidLevels[level];
  if (all(texel < shape.yz)) { pyramid[shape.x + texel.y * shape.y + texel.x] = depth; }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
  let base = select(0u, 4u, isStage(STAGE_COARSE));
  var farthest: f32;
  if (base == 0u) { farthest = farthestPixel(thread.xy); } else { farthest = farthestTexel(base - 1u, thread.xy); }
  store(base, thread.xy, farthest);
  tile[lane] = farthest;

  for (var up = 1u; up < 4u; up++) {
    workgroupBarrier();
    let reach = 1u << (up - 1u);
    if (all(thread.xy % (reach * 2u) == vec2u(0u))) {
      farthest = min(min(farthest, tile[lane + reach]), min(tile[lane + reach * 8u], tile[lane + reach * 9u]));
      tile[lane] = farthest;
      store(base + up, thread.xy >> vec2u(up), farthest);
    }
  }
}
