struct Group { sphere: vec4f, error: f32 }

fn loadGroup(address: u32) -> Group {
  let bounds = loadLodBounds(address);
  let radiusAndError = bitcast<vec2f>(vec2u(bounds.radiusAndError << 16u, bounds.radiusAndError & 0xffff0000u));
  return Group(vec4f(bounds.center, radiusAndError.x), radiusAndError.y);
}

fn boxOfGroup(object: Object, group: Group) -> Box {
  return Box(object.relativeFromLocal, group.sphere.xyz, group.sphere.www + displacementBound(object), 0.0, object.state);
}

// A group's simplified form is good enough from here if its error is no more than this.
fn allowedError(object: Object, group: Group) -> f32 {
  let option = coarsening();
  if (option == ROOTS_ONLY) { return 3e38; }
  var sphere = group.sphere;
  var stretch = 1.0;
  // A pose can take a group anywhere, so all are judged as the nearest could be.
  if (isDeformed(object)) {
    let posed = loadMesh(object.geometry);
    sphere = posed.lodSphere;
    stretch = posed.stretch;
  }
  let allowed = allowedErrors(object.relativeFromLocal, sphere).x;
  return allowedStored(allowed, stretch, displacementBound(object))[option];
}
