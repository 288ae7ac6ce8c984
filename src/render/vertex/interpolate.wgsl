// The perspective-correct weights of a triangle's corners at a pixel, and their change from one pixel to the next.
struct Weights { at: vec3f, dx: vec3f, dy: vec3f, frontFacing: bool }

// Works in homogeneous coordinates around the pixel, so that corners behind the eye need no care, and small
// triangles far from the screen's centre keep their precision.
fn weightsAt(clip: mat3x4f, pixel: vec2u) -> Weights {
  let ndcPerPixel = vec2f(2.0, -2.0) / vec2f(view.size);
  let ndc = (vec2f(pixel) + 0.5) * ndcPerPixel + vec2f(-1.0, 1.0);
  let rows = transpose(clip);
  let x = rows[0] - ndc.x * rows[3];
  let y = rows[1] - ndc.y * rows[3];
  let areas = cross(x, y);
  let total = dot(areas, vec3f(1.0));
  if (total == 0.0) { return Weights(vec3f(1.0 / 3.0), vec3f(0.0), vec3f(0.0), true); }
  let at = areas / total;
  let dx = cross(y, rows[3]) * (ndcPerPixel.x / total);
  let dy = cross(rows[3], x) * (ndcPerPixel.y / total);
  // Snapping can leave the pixel just outside. For a sliver that is many widths away, so do not extrapolate.
  let inside = max(at, vec3f(0.0));
  let one = vec3f(1.0);
  return Weights(inside / dot(inside, one), dx - at * dot(dx, one), dy - at * dot(dy, one), total > 0.0);
}

fn interpolateUv(uvs: mat3x2f, weights: Weights) -> Coordinates {
  // Differences first: the changes sum to zero, and would lose their precision against large coordinates.
  let edges = mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0]);
  return Coordinates(uvs[0] + edges * weights.at.yz, edges * weights.dx.yz, edges * weights.dy.yz);
}
