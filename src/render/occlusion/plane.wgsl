// The surface at a pixel, from depths alone.
struct Plane { point: vec3f, normal: vec3f, distance: f32 }

// Depth is linear across a plane, so the neighbour that best predicts this pixel is on the same one.
fn tangentAt(pixel: vec2u, point: vec3f, step: vec2i) -> vec3f {
  let depth = depthOfPixel(pixel);
  var best = vec4f(view.planeFromNdc[step.y].xyz * f32(step.x - step.y), NO_DISTANCE);
  for (var side = -1; side <= 1; side += 2) {
    let next = withinView(vec2i(pixel) + step * side);
    let near = depthOfPixel(next);
    let miss = abs(2.0 * near - depthOfPixel(withinView(vec2i(pixel) + step * side * 2)) - depth);
    if (miss < best.w && near > 0.0 && any(next != pixel)) { best = vec4f((pointOfPixel(next, distanceAt(near)) - point) * f32(side), miss); }
  }
  return directionOf(best.xyz);
}

fn planeAt(pixel: vec2u, distance: f32) -> Plane {
  let point = pointOfPixel(pixel, distance);
  return Plane(point, directionOf(cross(tangentAt(pixel, point, vec2i(0, 1)), tangentAt(pixel, point, vec2i(1, 0)))), distance);
}

// How much another point counts as the same surface, in a filter that reaches some pixels.
fn likeness(plane: Plane, point: vec3f) -> f32 {
  let off = dot(point - plane.point, plane.normal) / pixelSizeAt(plane.distance);
  return 1.0 / (1.0 + off * off * off * off);
}
