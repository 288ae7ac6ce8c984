// A prefix sum over a workgroup of SCAN_ROW squared lanes. The shader that includes it says what an `Addend` is.

struct Sums { before: Addend, total: Addend }

var<workgroup> addends: array<Addend, SCAN_ROW * SCAN_ROW>;
var<workgroup> rowTotals: array<Addend, SCAN_ROW>;

// Sums `value` over the lanes before this one, and over all. Every lane of the workgroup must call it.
fn scan(lane: u32, value: Addend) -> Sums {
  addends[lane] = value;
  workgroupBarrier();
  var sums = Sums();
  for (var other = lane - lane % SCAN_ROW; other < lane; other++) { sums.before += addends[other]; }
  if (lane % SCAN_ROW == SCAN_ROW - 1u) { rowTotals[lane / SCAN_ROW] = sums.before + value; }
  workgroupBarrier();
  for (var row = 0u; row < SCAN_ROW; row++) {
    if (row == lane / SCAN_ROW) { sums.before += sums.total; }
    sums.total += rowTotals[row];
  }
  return sums;
}
