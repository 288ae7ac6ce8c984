// Two-phase occlusion. The early phase draws what the last frame's pyramid does not hide; the pyramid is then made
// anew, and the late phase draws whatever it does not hide either. Only the late test has to be right.

// A rasteriser's depth can pass that of the box's nearest corner by rounding.
const DEPTH_SLACK = 1.0 + 1e-5;

fn isBehindPyramid(footprint: Footprint, depthRange: vec2u) -> bool {
  if (footprint.crossesNear) { return false; }
  // The finest level at which the footprint spans at most five texels a side.
  let span = footprint.high - footprint.low;
  let level = min(firstLeadingBit(max(span.x, span.y) | 15u) - 3u, PYRAMID_LEVELS - 1u);
  let low = footprint.low >> vec2u(level + 2u);
  let high = footprint.high >> vec2u(level + 2u);
  let shape = view.pyramidLevels[level];
  let depth = fitDepth(footprint.nearestZ, depthRange) * DEPTH_SLACK;
  for (var y = low.y; y <= high.y; y++) {
    var farthest = 1.0;
    for (var x = low.x; x <= high.x; x++) { farthest = min(farthest, pyramid[shape.x + y * shape.y + x]); }
    if (depth >= farthest) { return false; }
  }
  return true;
}

fn isHidden(box: Box) -> bool {
  if (view.culling == 0u) { return false; }
  var clipFromRelative = view.previousClipFromRelative;
  if (isStage(STAGE_LATE)) { clipFromRelative = view.clipFromRelative; }
  let footprint = footprintOf(box, clipFromRelative);
  let depthRange = select(view.previousDepthRange, view.depthRange, isStage(STAGE_LATE));
  // What was out of view in the last frame waits for the late phase, which has a pyramid to test it against.
  return !footprint.inView || isBehindPyramid(footprint, depthRange);
}
