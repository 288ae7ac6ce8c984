// A texel of `caps` is one more than the index of an instance, with the plane that cuts it above that; then its distance.

// No triangle has the first slot's ids.
const CAP_ID = 1u;

struct Cap { record: u32, position: vec3f, normal: vec3f }

fn isCap(id: u32) -> bool {
  return WITH_SECTIONS && id == CAP_ID && view.hasCaps != 0u;
}

fn solidOf(word: u32) -> u32 {
  return extractBits(word, 0u, CAP_PLANE_SHIFT) - 1u;
}

fn capAt(pixel: vec2u) -> Cap {
  let words = textureLoad(caps, pixel, 0);
  return Cap(solidOf(words.x) % CHUNK_INSTANCES, pointOfPixel(pixel, bitcast<f32>(words.y)), -view.sections[words.x >> CAP_PLANE_SHIFT].xyz);
}

// Like `nearestAt`. All that was in front of a cap is cut away. One of another chunk has no id, as that chunk's triangles have none.
fn shownAt(pixel: vec2u) -> vec2u {
  if (WITH_SECTIONS && view.hasCaps != 0u) {
    let words = textureLoad(caps, pixel, 0);
    let distance = bitcast<f32>(words.y);
    let depth = select(fitDepth(-distance, depthRanges[viewIndex].xy), view.clipFromRelative[3].z / distance, view.perspective == 1.0);
    if (words.x != 0u) { return vec2u(select(0u, CAP_ID, solidOf(words.x) / CHUNK_INSTANCES == view.chunk.x), bitcast<u32>(clamp(depth, 1e-30, 1.0))); }
  }
  return nearestAt(pixel, view.usesHardware != 0u);
}
