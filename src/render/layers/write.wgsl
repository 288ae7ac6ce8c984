// The rasterisers' output for transparent things. The first pass sorts depths into each pixel's layers, with a chain of
// `atomicMax` that gives the same in any order (Liu and others, 2010). The second draws all again, and each fragment
// writes its id at its depth, or else adds itself to the tail.

// A decal lies on its wall. Their depths differ by rounding, and by up to half a step of snapping in each.
const ON_SURFACE = 1.0 + 2e-6;
// A thread waits for each atomic of a chain in turn, so it takes fewer pixels.
const PIXEL_COST = 4u;
const HAS_ID_PASS = false;

fn mayShow(index: u32, depth: u32) -> bool {
  if (isCapping()) { return true; }
  return bitcast<f32>(depth) * ON_SURFACE + depthSlope * view.snapStep >= bitcast<f32>(visibility[index].y) && !isPastFarPlane(depth);
}

fn insertDepth(index: u32, depth: u32, first: u32) {
  var carried = depth;
  for (var layer = first; layer < LAYER_COUNT && carried != 0u; layer++) { carried = min(carried, atomicMax(&fragments[wordAt(index, layer)], carried)); }
}

// Among equal depths the higher id is in front, as among opaque triangles. Returns whether the depth is a layer's.
// Those that tie with the last layer and find no room are lost: which they are is not known while they are drawn.
fn insertId(index: u32, depth: u32, first: u32, id: u32) -> bool {
  var carried = id;
  var isKept = false;
  for (var layer = first; layer < LAYER_COUNT && carried != 0u; layer++) {
    let stored = atomicLoad(&fragments[wordAt(index, layer)]);
    if (stored < depth) { break; }
    if (stored > depth) { continue; }
    carried = min(carried, atomicMax(&fragments[wordAt(index, PLANE_OF_IDS + layer)], carried));
    isKept = true;
  }
  return isKept;
}

// The tail is not shaded: it has its base colour under the scene's mean light. Integers add up the same in any order.
fn addToTail(index: u32, fragment: Sample) {
  let marks = marksOf(recordOf(fragment.state));
  // Ghosts without end would hide what they are meant to show.
  if (isCapping() || hasMark(marks, MARK_XRAY)) { return; }
  let color = select(fragmentColor * tintOf(fragment.state), marks.color, hasMark(marks, MARK_COLORED)) * select(view.meanLight, vec3f(1.0), (fragment.state & IS_UNLIT) != 0u);
  let amounts = vec4u(vec4f(clamp(color, vec3f(0.0), vec3f(4.0)), 1.0) * -log(max(1.0 - fragment.opacity, 0.004)) * TAIL_STEPS + 0.5);
  for (var i = 0u; i < 4u; i++) { atomicAdd(&fragments[wordAt(index, PLANE_OF_TAIL + i)], amounts[i]); }
}

// See sections/find-caps.wgsl.
fn idOf(fragment: Sample) -> u32 {
  return select(fragment.id, (instanceIndex(recordOf(fragment.state)) + 1u) * 2u + u32(!fragment.isBack), isCapping());
}

fn writePixel(index: u32, depth: u32, fragment: Sample) -> bool {
  // These reads wait together. A layer only ever comes nearer, so a fragment behind the middle one can start past it.
  let middle = atomicLoad(&fragments[wordAt(index, LAYER_COUNT / 2u - 1u)]);
  let last = atomicLoad(&fragments[wordAt(index, LAYER_COUNT - 1u)]);
  if (!mayShow(index, depth)) { return false; }
  let first = select(0u, LAYER_COUNT / 2u, depth < middle && middle < LAYER_SHADED);
  if (!isStage(STAGE_IDS)) {
    if (depth > last) { insertDepth(index, depth, first); }
  } else if ((depth < last && last < LAYER_SHADED) || !insertId(index, depth, first, idOf(fragment))) {
    addToTail(index, fragment);
  }
  return true;
}
