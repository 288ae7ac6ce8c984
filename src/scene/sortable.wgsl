// For finding a box with `atomicMax`, from zero.

// Bits that sort as their floats do, and are never 0.
fn sortable(values: vec3f) -> vec3u {
  let bits = bitcast<vec3u>(values);
  return select(bits | vec3u(1u << 31u), ~bits, bits >= vec3u(1u << 31u));
}

// How far the box reaches along each axis, and against it.
var<workgroup> reaches: array<atomic<u32>, 6>;

fn widenReaches(lowest: vec3f, highest: vec3f) {
  let along = sortable(highest);
  let against = sortable(-lowest);
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&reaches[axis], along[axis]);
    atomicMax(&reaches[axis + 3u], against[axis]);
  }
}

// Zero where nothing has reached.
fn fromSortable(bits: vec3u) -> vec3f {
  let values = bitcast<vec3f>(select(~bits, bits & vec3u(~(1u << 31u)), bits >= vec3u(1u << 31u)));
  return select(values, vec3f(0.0), bits == vec3u(0u));
}

fn reachAt(first: u32) -> vec3f {
  return fromSortable(vec3u(atomicLoad(&reaches[first]), atomicLoad(&reaches[first + 1u]), atomicLoad(&reaches[first + 2u])));
}
