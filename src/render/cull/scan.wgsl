struct Sums { before: vec4u, total: vec4u }

var<workgroup> addends: array<vec4u, GROUP_SIZE>;

// Sums `value` over the lanes before this one, and over all. Every lane of the workgroup must call it.
fn scan(lane: u32, value: vec4u) -> Sums {
  workgroupBarrier();
  addends[lane] = value;
  workgroupBarrier();
  var sums = Sums();
  for (var other = 0u; other < GROUP_SIZE; other++) {
    if (other == lane) { sums.before = sums.total; }
    sums.total += addends[other];
  }
  return sums;
}
