// Two-phase occlusion. The early phase draws what the last frame's pyramid does not hide; the pyramid is then made
// anew, and the late phase draws whatever it does not hide either. Only the late test has to be right.

// A rasteriser's depth can pass that of the box's nearest corner by rounding.
const DEPTH_SLACK = 1.0 + 1e-5;

fn isBehindPyramid(footprint: Footprint, depthRange: vec2u) -> bool {
  if (footprint.crossesNear) { return false; }
  // The finest level at which the footprint spans at most five texels a side.
  let span = max(footprint.high.x - footprint.low.x, footprint.high.y - footprint.low.y);
  let level = select(min(firstLeadingBit(span | 15u) - 2u, PYRAMID_LEVELS - 1u), 0u, span < 5u);
  let shift = vec2u(select(level + 1u, 0u, level == 0u));
  let low = footprint.low >> shift;
  let high = footprint.high >> shift;
  let shape = view.pyramidLevels[level];
  let start = select(shape.w, shape.x, isStage(STAGE_LATE));
  let depth = bitcast<u32>(max(fitDepth(footprint.nearestZ, depthRange) * DEPTH_SLACK, 0.0));
  for (var y = low.y; y <= high.y; y++) {
    var farthest = 0u;
    for (var x = low.x; x <= high.x; x++) { farthest = max(farthest, pyramid[start + y * shape.y + x]); }
    // A pyramid that was never built is all zeros, and hides nothing.
    if (farthest == 0u || depth >= ~farthest) { return false; }
  }
  return true;
}

fn isHidden(box: Box) -> bool {
  if (view.culling == 0u || view.isShadow != 0u || isCapping()) { return false; }
  var clipFromRelative = view.previousClipFromRelative;
  if (isStage(STAGE_LATE)) { clipFromRelative = view.clipFromRelative; }
  let footprint = footprintOf(box, clipFromRelative);
  let depthRange = select(depthRanges[viewIndex].zw, depthRanges[viewIndex].xy, isStage(STAGE_LATE));
  // What was out of view in the last frame waits for the late phase, which has a pyramid to test it against.
  return !footprint.inView || isBehindPyramid(footprint, depthRange);
}
