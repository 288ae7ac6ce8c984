// Stands in for shading. `picked` gets a `Hit` for the first pixel, and then for each pixel one more than its instance's index.

var<private> hitQuads: array<vec4u, QUADS_OF_HIT>;

fn hitOnTriangle(id: u32, pixel: vec2u) -> Hit {
  let triangle = loadTriangle(id);
  let local = localCorners(triangle);
  let rows = triangle.object.relativeFromLocal;
  var weights = weightsAt(clipCorners(triangle, local), pixel).at;
  if (isWidened(triangle)) { weights = uncut(triangle, local, weights); }
  let first = vec4f(local[0], 1.0) * rows;
  let edges = axesOf(rows) * mat2x3f(local[1] - local[0], local[2] - local[0]);
  let point = first + edges * weights.yz;
  let toEye = towardsEye(point);
  let normal = select(directionOf(cross(edges[0], edges[1])), toEye, isWidened(triangle));
  return Hit(point, 0u, faceForward(normal, -toEye, normal), first, first + edges[0], first + edges[1]);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  let shown = shownAt(pixel);
  let at = QUADS_OF_HIT * 4u + pixelAt(pixel);
  // As in shading, the next chunk gets the depth alone.
  visibility[pixelAt(pixel)] = vec2u(0u, shown.y);
  if (shown.x == 0u || isPastFarPlane(shown.y)) {
    if (view.chunk.x == 0u) { picked[at] = 0u; }
    return;
  }
  var hit = Hit();
  if (isCap(shown.x)) {
    let cap = capAt(pixel);
    hit = Hit(cap.position, 1u, cap.normal, vec3f(), vec3f(), vec3f());
    picked[at] = instanceIndex(cap.record) + 1u;
  } else {
    if (pixelAt(pixel) == 0u) { hit = hitOnTriangle(shown.x, pixel); }
    picked[at] = instanceIndex(recordOf(objectOfSlot(shown.x >> TRIANGLE_BITS).state)) + 1u;
  }
  if (pixelAt(pixel) != 0u) { return; }
  storeHit(0u, hit);
  for (var word = 0u; word < QUADS_OF_HIT * 4u; word++) { picked[word] = hitQuads[word / 4u][word % 4u]; }
}
