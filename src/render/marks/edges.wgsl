// Darkens the pixels at a crease, and those on the near side of a step in depth. Lines are one pixel wide, and are
// smoothed with the rest of the picture.

// The share of its light that a line takes.
const INK = 0.88;
// In pixels. Less is rounding, or a level of detail.
const LEAST_STEP = 2.0;

fn markAt(pixel: vec2u) -> u32 {
  return textureLoad(marks, pixel, 0).x;
}

// Depth is linear across a plane, so a step is where neither side predicts the other.
fn stepsBack(pixel: vec2u, way: vec2i) -> bool {
  var depths: vec4f;
  for (var i = 0; i < 4; i++) { depths[i] = depthOfPixel(withinView(vec2i(pixel) + way * (i - 1))); }
  if (depths.z >= depths.y) { return false; }
  let rises = depths.yzw - depths.xyz;
  let miss = min(abs(rises.y - rises.x), abs(rises.y - rises.z));
  let distance = distanceAt(depths.y);
  let isClear = miss > 0.5 * abs(rises.y) && distanceAt(depths.y - miss) - distance > LEAST_STEP * pixelSizeAt(distance);
  return depths.z == 0.0 || isClear;
}

fn isCrease(a: u32, b: u32) -> bool {
  if ((b & MARK_HAS_EDGES) == 0u) { return false; }
  let cosine = dot(unfoldNormal(unpack4x8snorm(a).xy), unfoldNormal(unpack4x8snorm(b).xy));
  return cosine < view.creaseCosine || extractBits(a ^ b, MARK_KEY_SHIFT, MARK_KEY_BITS) != 0u;
}

fn inkAt(pixel: vec2u) -> f32 {
  let mark = markAt(pixel);
  if ((mark & MARK_HAS_EDGES) == 0u) { return 0.0; }
  var isEdge = false;
  var changes = 0.0;
  for (var i = 0; i < 4; i++) {
    let way = vec2i(i % 2, 1 - i % 2) * (1 - i / 2 * 2);
    let other = withinView(vec2i(pixel) + way);
    let isNear = stepsBack(pixel, way);
    let isFar = stepsBack(other, -way);
    let isBent = isCrease(mark, markAt(other));
    isEdge |= isNear || (isBent && !isFar && i < 2);
    changes += f32(isNear || isFar || isBent);
  }
  // Where details are as small as pixels, lines would turn all to black.
  return select(0.0, INK * saturate(1.6 - 0.3 * changes), isEdge);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= view.size)) { return; }
  let color = textureLoad(shaded, thread.xy, 0);
  textureStore(nextShaded, thread.xy, vec4f(color.rgb * (1.0 - inkAt(thread.xy)), color.a));
}
