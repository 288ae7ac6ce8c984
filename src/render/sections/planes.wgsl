// A view's section planes. Its shadow views have them too, so they are given from a point of their own.

// Positive on the side that is kept.
fn sectionPlane(index: u32) -> vec4f {
  let plane = view.sections[index];
  return vec4f(plane.xyz, plane.w - dot(plane.xyz, relativeCorner(view.sectionCell) + view.sectionOffset));
}

// A cut goes a quarter of a pixel deep, so that a face that lies in the plane goes whole and does not flicker.
fn cutDepthAt(w: f32) -> f32 {
  return w * 0.5 / (f32(view.size.y) * length(transpose(view.clipFromRelative)[1].xyz));
}

// Whether this is the pass that looks for solids that are cut open.
fn isCapping() -> bool {
  return WITH_SECTIONS && view.drawnStates.x == IS_CAPPED;
}

// `pointAt` is not for shadow views, which have only their matrix.
fn isCutAway(pixel: vec2u, depth: f32) -> bool {
  let rows = transpose(view.clipFromRelative);
  let hasPerspective = view.perspective == 1.0;
  let ahead = select(-rows[2], rows[3], hasPerspective);
  let distance = distanceAt(depth);
  let w = select(1.0, distance, hasPerspective);
  let ndc = (vec2f(pixel) + 0.5) / vec2f(view.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  let axes = mat3x3f(rows[0].xyz, rows[1].xyz, ahead.xyz);
  let point = cofactors(axes) * (vec3f(ndc * w, distance) - vec3f(rows[0].w, rows[1].w, ahead.w)) / determinant(axes);
  var least = NO_DISTANCE;
  for (var left = view.cutting; left != 0u; left &= left - 1u) { least = min(least, dot(sectionPlane(firstTrailingBit(left)), vec4f(point, 1.0))); }
  return least < cutDepthAt(w);
}
