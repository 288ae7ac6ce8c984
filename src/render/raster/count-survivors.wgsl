// Gives each run its place in the index buffer, in order. The first dispatch sums each workgroup's share of the runs.

alias Addend = u32;
const SCAN_ROW = 8u;
const_assert SCAN_ROW * SCAN_ROW == GROUP_SIZE;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let runs = filteredRuns();
  let runsPerLane = runs / (groups.x * GROUP_SIZE) + 1u;
  let first = (group.x * GROUP_SIZE + lane) * runsPerLane;
  var mine = 0u;
  for (var place = first; place < min(first + runsPerLane, runs); place++) { mine += countOneBits(survivors[maskAt(place)]); }
  let sums = scan(lane, mine);
  if (!isStage(STAGE_AGAIN)) {
    if (lane == 0u) { survivors[group.x] = sums.total; }
    return;
  }

  var earlier = 0u;
  for (var other = lane; other < group.x; other += GROUP_SIZE) { earlier += survivors[other]; }
  var next = scan(lane, earlier).total + sums.before;
  for (var place = first; place < min(first + runsPerLane, runs + 1u); place++) {
    survivors[maskAt(place) + 1u] = next;
    next += countOneBits(survivors[maskAt(place)]);
  }
}
