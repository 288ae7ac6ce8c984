// What shading and users' code ask about an object's instance.

fn tintOf(state: u32) -> vec3f {
  if ((state & IS_TINTED) == 0u) { return vec3f(1.0); }
  return tintOfRecord(recordOf(state));
}

fn tintOfRecord(record: u32) -> vec3f {
  let tint = loadInstance(record * QUADS_OF_INSTANCE).tint;
  if (tint == 0u) { return vec3f(1.0); }
  return vec3f((vec3u(tint) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) / 511.0 * exp2(f32(tint >> 27u) - f32(TINT_BIAS));
}

// Which copy of its set it is.
fn indexInSet(object: Object) -> u32 {
  let record = recordOf(object.state);
  let first = loadAnchor(loadInstance(record * QUADS_OF_INSTANCE).anchor).firstInstance;
  return select(instanceIndex(record) - first, 0u, first == NO_SET);
}

// Set by the pass that finds where things were in the last frame.
var<private> isPast: bool;

fn sceneTime() -> f32 {
  return select(view.time, view.pastTime, isPast);
}

fn worldFromRelative(point: vec3f) -> vec3f {
  return vec3f(view.eyeCell) * f32(WORLD_CELL_SIZE) + (view.eyeOffset + point);
}
