struct Box { relativeFromLocal: mat3x4f, center: vec3f, extent: vec3f, state: u32 }

// What a box can cover on the screen.
struct Footprint {
  // False if it is outside the frustum, or so small that it falls between the pixels' centres.
  inView: bool,
  // If so, it may cover any pixel at any depth.
  crossesNear: bool,
  // The first and last pixel.
  low: vec2u,
  high: vec2u,
  pixelsAcross: f32,
  // Of its nearest and farthest corner, divided by w and not yet fitted.
  nearestZ: f32,
  farthestZ: f32,
}

// Allows for the snapping of vertices, and for rounding.
const SLACK_PIXELS = 1.0 / 64.0;

fn footprintOf(box: Box, clipFromRelative: mat4x4f) -> Footprint {
  let linear = axesOf(box.relativeFromLocal);
  let center = clipFromRelative * vec4f(vec4f(box.center, 1.0) * box.relativeFromLocal, 1.0);
  let x = clipFromRelative * vec4f(linear[0] * box.extent.x, 0.0);
  let y = clipFromRelative * vec4f(linear[1] * box.extent.y, 0.0);
  let z = clipFromRelative * vec4f(linear[2] * box.extent.z, 0.0);
  let slack = SLACK_PIXELS + select(0.0, 1.0, (box.state & IS_WIDENED) != 0u);

  // Rows give the distance inside the left, right, bottom and top plane.
  let edge = 1.0 + 2.0 * slack / vec2f(view.size);
  let sides = mat4x4f(vec4f(1, -1, 0, 0), vec4f(0, 0, 1, -1), vec4f(0), edge.xxyy);
  let mostInside = sides * center + abs(sides * x) + abs(sides * y) + abs(sides * z);
  let near = vec4f(0.0, 0.0, -1.0, view.perspective);
  let nearReach = abs(dot(near, x)) + abs(dot(near, y)) + abs(dot(near, z));
  let zReach = abs(x.z) + abs(y.z) + abs(z.z);

  var footprint = Footprint(false, true, vec2u(0u), view.size - 1u, 1e30, center.z + zReach, center.z - zReach);
  footprint.inView = all(mostInside >= vec4f(0.0)) && dot(near, center) + nearReach >= 0.0;
  footprint.crossesNear = dot(near, center) - nearReach <= 0.0;
  if (!footprint.inView || footprint.crossesNear) { return footprint; }

  var lowest = vec3f(1e30);
  var highest = vec3f(-1e30);
  for (var corner = 0u; corner < 8u; corner++) {
    let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    let clip = center + x * signs.x + y * signs.y + z * signs.z;
    let ndc = clip.xyz * (1.0 / clip.w);
    lowest = min(lowest, ndc);
    highest = max(highest, ndc);
  }
  let topLeft = pixelFromNdc(vec2f(lowest.x, highest.y));
  let bottomRight = pixelFromNdc(vec2f(highest.x, lowest.y));
  let low = max(ceil(topLeft - slack - 0.5), vec2f(0.0));
  let high = min(floor(bottomRight + slack - 0.5), vec2f(view.size - 1u));
  let across = bottomRight - topLeft;
  return Footprint(all(low <= high), false, vec2u(low), vec2u(high), max(across.x, across.y), highest.z, lowest.z);
}
