struct Group { sphere: vec4f, error: f32 }

fn loadGroup(address: u32) -> Group {
  let bounds = loadLodBounds(address);
  let radiusAndError = bitcast<vec2f>(vec2u(bounds.radiusAndError << 16u, bounds.radiusAndError & 0xffff0000u));
  return Group(vec4f(bounds.center, radiusAndError.x), radiusAndError.y);
}

// Whether a group's simplified form, with its error times `slack`, is good enough from here.
fn isGoodEnough(object: Object, group: Group, slack: f32) -> bool {
  let option = coarsening();
  if (option == ROOTS_ONLY) { return true; }
  var sphere = group.sphere;
  var stretch = 1.0;
  // A pose can take a group anywhere, so all are judged as the nearest could be.
  if (isDeformed(object)) {
    let posed = loadMesh(object.geometry);
    sphere = posed.lodSphere;
    stretch = posed.stretch;
  }
  let allowed = allowedErrors(object.relativeFromLocal, sphere).x;
  return group.error * slack <= allowedStored(allowed, stretch, displacementBound(object))[option];
}
