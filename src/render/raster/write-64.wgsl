// With 64-bit atomics one operation keeps the nearest depth and, among equal depths, the highest id.

// These atomics cannot be read, so no fragment is known to be hidden.
fn mayShow(index: u32, depth: u32) -> bool {
  return true;
}

const PIXEL_COST = 1u;
const HAS_ID_PASS = false;

fn writePixel(index: u32, depth: u32, fragment: Sample) -> bool {
  atomicStoreMax(&visibility[index], vec2u(fragment.id, depth));
  return true;
}
