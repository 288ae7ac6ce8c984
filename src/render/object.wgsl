// What an object's record stands for, where that is not simply one of its words.

fn isDeformed(object: Object) -> bool {
  return WITH_POSES && (object.state & IS_DEFORMED) != 0u;
}

// A deformed object holds the address of its own `Mesh`, which a `Pose` follows.
fn geometryOf(object: Object) -> u32 {
  if (isDeformed(object)) { return loadMesh(object.geometry).geometry; }
  return object.geometry;
}

fn displacementBound(object: Object) -> f32 {
  if ((object.state & IS_DISPLACED) == 0u) { return 0.0; }
  return loadMaterial(object.material).displacementBound;
}

// The index of its instance in the chunk. It is the same in every frame.
fn recordOf(state: u32) -> u32 {
  return state >> STATE_BITS;
}
