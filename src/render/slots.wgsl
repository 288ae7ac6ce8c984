// A slot's word: the index of its object, then what cluster culling decided.
const OBJECT_MASK = (1u << OBJECT_BITS) - 1u;
const SLOT_BIN_SHIFT = OBJECT_BITS;
// The number of runs for the hardware rasteriser to draw, or 0.
const SLOT_RUNS_SHIFT = OBJECT_BITS + 2u;
const SLOT_RUNS_BITS = 4u;
const SLOT_PHASE_SHIFT = SLOT_RUNS_SHIFT + SLOT_RUNS_BITS;
// Hidden in the early phase, and to be tested again.
const SLOT_DEFERRED = 2u << SLOT_PHASE_SHIFT;

// A run is known by the id of its first triangle, divided by its length.
const RUNS_PER_SLOT = (1u << TRIANGLE_BITS) / RUN_TRIANGLES;

// Runs for the compute rasteriser fill their list from its end, and those for the hardware from its start.
fn computeRunAt(index: u32) -> u32 {
  return view.sharesAt - 1u - index;
}
