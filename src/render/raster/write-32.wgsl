// Without 64-bit atomics, depths are settled first. Then all triangles are drawn again, and those that match write ids.

fn mayShow(index: u32, depth: u32) -> bool {
  return view.debug == DEBUG_OVERDRAW || depth >= atomicLoad(&visibility[index * 2u + 1u]);
}

const PIXEL_COST = 1u;
const HAS_ID_PASS = true;

// Returns false if the fragment is known to be hidden. Finding out makes the thread wait, so only specks do.
fn writePixel(index: u32, depth: u32, fragment: Sample) -> bool {
  let storedId = &visibility[index * 2u];
  let storedDepth = &visibility[index * 2u + 1u];
  if (isStage(STAGE_IDS) && view.debug == DEBUG_OVERDRAW) {
    atomicAdd(storedId, 1u);
  } else if (isStage(STAGE_IDS)) {
    if (atomicLoad(storedDepth) == depth) { atomicMax(storedId, fragment.id); }
  } else if (isStage(STAGE_LATE) && view.usesHardware != 0u) {
    // The hardware's early result has been merged in, and its id must go when its depth does.
    if (atomicMax(storedDepth, depth) < depth) { atomicStore(storedId, 0u); }
  } else if (fragment.isSpeck && view.debug != DEBUG_OVERDRAW) {
    return atomicMax(storedDepth, depth) <= depth;
  } else {
    atomicMax(storedDepth, depth);
  }
  return true;
}
