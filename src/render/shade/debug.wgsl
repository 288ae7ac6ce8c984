// False colours that show how a frame was drawn.

fn scatteredColor(key: u32) -> vec3f {
  let mixed = (key ^ (key >> 15u)) * 0x85ebca6bu;
  return 0.05 + 0.8 * unpack4x8unorm((mixed ^ (mixed >> 13u)) * 0xc2b2ae35u).yzw;
}

// From blue through green to red.
fn heat(share: f32) -> vec3f {
  return saturate(1.2 - abs(saturate(share) * 2.0 - vec3f(2.0, 1.0, 0.0)) * 1.2);
}

// In the overdraw view the id is a count of fragments.
fn debugColor(id: u32, pixel: vec2u) -> vec3f {
  if (view.debug == DEBUG_OVERDRAW) { return heat(log2(f32(id)) / 4.0); }
  let triangle = loadTriangle(id);
  let cluster = triangle.data + recordOf(triangle.object.state) * 0x9e3779b9u;
  var color: vec3f;
  switch (view.debug) {
    case DEBUG_CLUSTERS: { color = scatteredColor(cluster); }
    case DEBUG_TRIANGLES: { color = scatteredColor(cluster * 131u + triangle.index); }
    case DEBUG_LOD: { color = heat(1.0 - f32(levelOf(triangle.cluster) % RAW_LEVEL) / 8.0); }
    default: {
      let inHardware = view.objectDraws != 0u || extractBits(lists[view.slotsAt + (id >> TRIANGLE_BITS)], SLOT_RUNS_SHIFT, SLOT_RUNS_BITS) > 0u;
      color = select(vec3f(0.0, 0.35, 1.0), vec3f(1.0, 0.35, 0.0), inHardware);
    }
  }
  // Some shading keeps the shapes readable.
  return color * (0.4 + 0.6 * abs(dot(surfaceAt(id, pixel).normal, view.forward)));
}
