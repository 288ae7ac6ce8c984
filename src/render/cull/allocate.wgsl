// Takes room in lists for a whole workgroup at once. Atomics on one address are served one at a time, about one in a
// nanosecond, so a thread for each would cost more than the culling.

var<workgroup> wanted: array<atomic<u32>, 2>;
var<workgroup> granted: array<u32, 2>;

// Adds each lane's two amounts to two counters, and returns where its own start. Every lane must call it.
fn allocate(lane: u32, places: vec2u, amounts: vec2u) -> vec2u {
  var offsets = vec2u(0u);
  if (any(amounts > vec2u(0u))) { offsets = vec2u(atomicAdd(&wanted[0], amounts.x), atomicAdd(&wanted[1], amounts.y)); }
  workgroupBarrier();
  if (lane < 2u) {
    let total = atomicExchange(&wanted[lane], 0u);
    if (total > 0u) { granted[lane] = atomicAdd(&counters[viewIndex][places[lane]], total); }
  }
  workgroupBarrier();
  return vec2u(granted[0], granted[1]) + offsets;
}
