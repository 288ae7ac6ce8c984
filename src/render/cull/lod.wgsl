// How much error an object may show. A cluster is drawn if its own is allowed, and that of its parent group is not.

// Slots are counted for the view's error and for these multiples of it, and the first count that fits is used. The
// last is the roots alone, which always have room.
const COARSENINGS = vec3f(1.0, 4.0, 32.0);
const ROOTS_ONLY = 3u;

// Tests that only narrow the search allow this much for rounding, so that the clusters' own tests decide.
const LOD_SLACK = 1.001;

fn coarsening() -> u32 {
  return countTrailingZeros(~atomicLoad(&counters[viewIndex][COUNT_OVERFLOWS]));
}

// The error allowed at the nearest and at the farthest point of a sphere, in the mesh's own units.
fn allowedErrors(rows: mat3x4f, sphere: vec4f) -> vec2f {
  let scale = greatestScale(rows);
  let distances = length(vec4f(sphere.xyz, 1.0) * rows) / scale + vec2f(-sphere.w, sphere.w);
  return view.lodScale * select(vec2f(1.0 / scale), max(distances, vec2f(0.0)), view.perspective == 1.0);
}

// The same for each coarsening, in the units of the stored errors. No level knows of a displacement, so it is all error.
fn allowedStored(allowed: f32, stretch: f32, displacement: f32) -> vec3f {
  return max((allowed * COARSENINGS - displacement) / stretch, vec3f(0.0));
}
