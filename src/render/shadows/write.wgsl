// The compute rasteriser's output for a shadow map: depth alone.

fn mayShow(index: u32, depth: u32) -> bool {
  return depth > atomicLoad(&fragments[index]);
}

const PIXEL_COST = 1u;
const HAS_ID_PASS = false;

fn writePixel(index: u32, depth: u32, fragment: Sample) -> bool {
  atomicMax(&fragments[index], depth);
  return true;
}
