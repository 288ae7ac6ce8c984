// `radius` is that of a sphere around the same centre that also holds the contents, in relative space; or 0.
struct Box { relativeFromLocal: mat3x4f, center: vec3f, extent: vec3f, radius: f32, state: u32 }

// A box in clip space: its centre and half of each edge, and how many pixels past them it can draw.
struct ClipBox { center: vec4f, x: vec4f, y: vec4f, z: vec4f, slack: f32 }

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

fn toClip(box: Box, clipFromRelative: mat4x4f) -> ClipBox {
  let linear = axesOf(box.relativeFromLocal);
  // Snapping moves a vertex by half a step. The rest allows for rounding, and for the width of lines.
  let slack = view.snapStep / 512.0 + 1.0 / 64.0 + select(0.0, view.widest, (box.state & IS_WIDENED) != 0u);
  return ClipBox(
    clipFromRelative * vec4f(vec4f(box.center, 1.0) * box.relativeFromLocal, 1.0),
    clipFromRelative * vec4f(linear[0] * box.extent.x, 0.0),
    clipFromRelative * vec4f(linear[1] * box.extent.y, 0.0),
    clipFromRelative * vec4f(linear[2] * box.extent.z, 0.0),
    slack,
  );
}

// How far the box's nearest and farthest corner are beyond the near plane.
fn pastNearPlane(box: ClipBox) -> vec2f {
  let near = vec4f(0.0, 0.0, -1.0, view.perspective);
  return dot(near, box.center) + vec2f(-1.0, 1.0) * (abs(dot(near, box.x)) + abs(dot(near, box.y)) + abs(dot(near, box.z)));
}

fn isInFrustum(box: ClipBox) -> bool {
  // Rows give the distance inside the left, right, bottom and top plane.
  let edge = 1.0 + 2.0 * box.slack / vec2f(view.size);
  let sides = mat4x4f(vec4f(1, -1, 0, 0), vec4f(0, 0, 1, -1), vec4f(0), edge.xxyy);
  let mostInside = sides * box.center + abs(sides * box.x) + abs(sides * box.y) + abs(sides * box.z);
  return all(mostInside >= vec4f(0.0)) && pastNearPlane(box).y >= 0.0;
}

fn footprintOf(given: Box, clipFromRelative: mat4x4f) -> Footprint {
  let box = toClip(given, clipFromRelative);
  let inFrustum = isInFrustum(box);
  if (!inFrustum || pastNearPlane(box).x <= 0.0) {
    let zReach = abs(box.x.z) + abs(box.y.z) + abs(box.z.z);
    return Footprint(inFrustum, true, vec2u(0u), view.size - 1u, 1e30, box.center.z + zReach, box.center.z - zReach);
  }

  // Measured from the line of sight through the centre, where perspective shears nothing.
  let center = box.center.xyz / box.center.w;
  let offSight = mat4x4f(vec4f(1, 0, 0, 0), vec4f(0, 1, 0, 0), vec4f(0, 0, 1, 0), vec4f(-center, 1.0));
  var reach = abs(offSight * box.x) + abs(offSight * box.y) + abs(offSight * box.z);
  // A turned box is far larger than a round thing in it. How far the sphere reaches is the length of each row.
  let rows = transpose(offSight * mat3x4f(clipFromRelative[0], clipFromRelative[1], clipFromRelative[2]));
  let sphereReach = given.radius * vec4f(length(rows[0]), length(rows[1]), length(rows[2]), length(rows[3]));
  if (given.radius > 0.0) { reach = min(reach, sphereReach); }
  let spread = reach.xyz / (box.center.w - reach.w);
  let lowest = center - spread;
  let highest = center + spread;
  let topLeft = pixelFromNdc(vec2f(lowest.x, highest.y));
  let bottomRight = pixelFromNdc(vec2f(highest.x, lowest.y));
  let low = max(ceil(topLeft - box.slack - 0.5), vec2f(0.0));
  let high = min(floor(bottomRight + box.slack - 0.5), vec2f(view.size - 1u));
  let across = bottomRight - topLeft;
  return Footprint(all(low <= high), false, vec2u(low), vec2u(high), max(across.x, across.y), highest.z, lowest.z);
}
