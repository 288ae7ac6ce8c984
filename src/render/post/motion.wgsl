// Finds how far the thing at each pixel has moved by itself, as the last camera sees it. The first dispatch notes
// where in its triangle the pixel is. The second has the scene's past bound in place of its present, so the same
// vertex function says where that point was.

fn pointOf(triangle: Triangle, rows: mat3x4f, weights: vec2f) -> vec2f {
  let local = localCorners(triangle) * vec3f(1.0 - weights.x - weights.y, weights);
  return inLastPicture(vec4f(vec4f(local, 1.0) * rows, 1.0)).xy;
}

fn movedBy(id: u32, noted: vec4f) -> vec2f {
  let object = objectOfSlot(id >> TRIANGLE_BITS);
  let at = recordOf(object.state) * QUADS_OF_INSTANCE;
  let instance = loadInstance(at);
  let isNew = at >= arrayLength(&instances) || instance.mesh == 0u || (isDeformed(object) && instance.mesh != object.geometry);
  if (isNew) { return vec2f(0.0); }
  let rows = place(instance, recordOf(object.state)).box.relativeFromLocal;
  if (isCollapsed(rows)) { return vec2f(0.0); }
  return clamp(pointOf(loadTriangle(id), rows, noted.xy) - noted.zw, vec2f(-MAX_SHIFT), vec2f(MAX_SHIFT));
}

const MAX_SHIFT = 16384.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  let shown = shownAt(pixel).x;
  let id = select(shown, 0u, isCap(shown));
  isPast = isStage(STAGE_AGAIN);
  var result = vec4u(0u);
  if (id != 0u && isPast) {
    result.x = pack2x16float(movedBy(id, bitcast<vec4f>(textureLoad(lastMean, pixel, 0))));
  } else if (id != 0u) {
    let triangle = loadTriangle(id);
    let weights = weightsAt(clipCorners(triangle, localCorners(triangle)), pixel).at.yz;
    result = bitcast<vec4u>(vec4f(weights, pointOf(triangle, triangle.object.relativeFromLocal, weights)));
  }
  if (isPast) { textureStore(nextMotion, pixel, result); } else { textureStore(nextMean, pixel, result); }
}
