// Measures what is in view, for fitting shadow maps to it (after Lauritzen and others, 2011). The first dispatch finds
// the range of distances, the second the cascades' boxes, and one more for each chunk the scene's.

// The range is cut at half octaves, so that a small move of the camera moves no cut.
const STEP_SHIFT = 22u;
const MAX_STEPS = 24u;

var<workgroup> found: array<atomic<u32>, RECEIVER_WORDS>;

fn widenBox(box: u32, lowest: vec3f, highest: vec3f) {
  let along = sortable(highest);
  let against = sortable(-lowest);
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&found[boxAt(box) + axis], along[axis]);
    atomicMax(&found[boxAt(box) + 3u + axis], against[axis]);
  }
}

fn cascadeOf(distance: f32) -> u32 {
  if (view.perspective == 0.0) { return 0u; }
  let last = atomicLoad(&receivers[0]) >> STEP_SHIFT;
  let steps = min(last + 1u - (~atomicLoad(&receivers[1]) >> STEP_SHIFT), MAX_STEPS);
  // Transparent things leave no depth, so the last cascade is kept for the whole scene.
  let count = min((steps + 1u) / 2u, CASCADES - u32(WITH_LAYERS));
  return count - 1u - min(last - (bitcast<u32>(distance) >> STEP_SHIFT), steps - 1u) * count / steps;
}

// The nearest and the farthest of 4x4 pixels stand for all.
fn measurePixels(corner: vec2u) {
  var ends = array(vec3f(0.0, 0.0, NO_DISTANCE), vec3f(0.0));
  let size = min(corner + 4u, max(view.size, corner)) - corner;
  for (var i = 0u; i < size.x * size.y; i++) {
    let pixel = corner + vec2u(i % size.x, i / size.x);
    let point = vec3f(vec2f(pixel) + 0.5, distanceOfPixel(pixel));
    if (point.z < ends[0].z) { ends[0] = point; }
    if (point.z > ends[1].z && point.z < NO_DISTANCE) { ends[1] = point; }
  }
  if (ends[1].z == 0.0) { return; }
  if (!isStage(STAGE_AGAIN)) {
    atomicMax(&found[0], bitcast<u32>(ends[1].z));
    atomicMax(&found[1], ~bitcast<u32>(ends[0].z));
    return;
  }
  for (var end = 0u; end < 2u; end++) {
    let point = pointAt(ends[end].xy, ends[end].z);
    let margin = pixelSizeAt(ends[end].z) * 4.0;
    widenBox(cascadeOf(ends[end].z), point - margin, point + margin);
  }
}

fn measureCell(index: u32) {
  if (index * CELL_INSTANCES >= view.instanceCount || cells[index].extent.x < 0.0) { return; }
  let center = relativeCorner(cells[index].worldCell) + cells[index].center;
  widenBox(SCENE_BOX, center - cells[index].extent, center + cells[index].extent);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (isStage(STAGE_LATE)) { measureCell(group.x * 64u + lane); } else { measurePixels(thread.xy * 4u); }
  workgroupBarrier();
  if (lane >= RECEIVER_WORDS) { return; }
  let value = atomicLoad(&found[lane]);
  if (value > atomicLoad(&receivers[lane])) { atomicMax(&receivers[lane], value); }
}
