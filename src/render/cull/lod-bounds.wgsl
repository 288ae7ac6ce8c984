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
  return group.error * slack <= allowedErrors(object.relativeFromLocal, group.sphere).x * COARSENINGS[option];
}
