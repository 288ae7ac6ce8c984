// Lists the runs for the hardware rasteriser by bin and then by slot. The hardware settles a
// tie in depth by the order of drawing, so the order must not be left to a race between threads.

alias Addend = vec4u;
const SCAN_ROW = 8u;
const_assert SCAN_ROW * SCAN_ROW == GROUP_SIZE;

fn runsOfGroup(group: u32) -> vec4u {
  let at = COUNT_HARDWARE_RUNS + (phase() * ORDER_GROUPS + group) * BIN_COUNT;
  var runs: vec4u;
  for (var bin = 0u; bin < BIN_COUNT; bin++) { runs[bin] = atomicLoad(&counters[viewIndex][at + bin]); }
  return runs;
}

// A slot's runs in this phase, in its bin's component.
fn runsOfSlot(slot: u32) -> vec4u {
  let word = lists[view.slotsAt + slot];
  let runs = select(0u, extractBits(word, SLOT_RUNS_SHIFT, SLOT_RUNS_BITS), extractBits(word, SLOT_PHASE_SHIFT, 1u) == phase());
  return select(vec4u(0u), vec4u(runs), vec4u(0u, 1u, 2u, 3u) == vec4u(extractBits(word, SLOT_BIN_SHIFT, 2u)));
}

var<workgroup> isIdle: bool;

@compute @workgroup_size(GROUP_SIZE)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  viewIndex = group.z;
  if (lane == 0u) { isIdle = group.x > 0u && all(runsOfGroup(group.x) == vec4u(0u)); }
  if (workgroupUniformLoad(&isIdle)) { return; }

  var earlier = vec4u(0u);
  var everyones = vec4u(0u);
  for (var other = lane; other < groups.x; other += GROUP_SIZE) {
    let runs = runsOfGroup(other);
    everyones += runs;
    if (other < group.x) { earlier += runs; }
  }
  let totals = scan(lane, everyones).total;
  let binStarts = vec4u(0u, totals.x, totals.x + totals.y, totals.x + totals.y + totals.z);
  if (group.x == 0u && lane < BIN_COUNT) { atomicStore(&counters[viewIndex][COUNT_BIN_STARTS + lane + 1u], binStarts[lane] + totals[lane]); }

  let slotsPerLane = slotsPerOrderGroup() / GROUP_SIZE;
  let first = (group.x * GROUP_SIZE + lane) * slotsPerLane;
  let end = min(first + slotsPerLane, slotsInUse());
  var mine = vec4u(0u);
  for (var slot = first; slot < end; slot++) { mine += runsOfSlot(slot); }
  var next = binStarts + scan(lane, earlier).total + scan(lane, mine).before;
  for (var slot = first; slot < end; slot++) {
    let runs = runsOfSlot(slot);
    let place = dot(next, min(runs, vec4u(1u)));
    for (var run = 0u; run < dot(runs, vec4u(1u)); run++) {
      lists[view.runsAt + place + run] = slot * RUNS_PER_SLOT + run;
      if (place + run < view.filteredRuns) { survivors[maskAt(place + run)] = 0u; }
    }
    next += runs;
  }
}
