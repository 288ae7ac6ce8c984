// Each tile of the view has a bit for each light that can reach it. Before those words come a few with a bit for each
// of them that is not zero. So no tile can overflow, and lights are summed in the same order in every frame.

fn lightWords() -> u32 {
  return (view.lightCount + 31u) / 32u;
}

fn summaryWords() -> u32 {
  return (lightWords() + 31u) / 32u;
}

fn binAt(tile: vec2u) -> u32 {
  return view.binsAt + (tile.y * ((view.size.x + LIGHT_TILE - 1u) / LIGHT_TILE) + tile.x) * (summaryWords() + lightWords());
}

// Placed lights are in a texture, which takes none of shading's few buffer bindings.
fn lightTexel(address: u32) -> vec2u {
  return vec2u(address % LIGHT_ROW_QUADS, address / LIGHT_ROW_QUADS);
}

// Up to 60 degrees, as the scene counts faces.
fn hasOneFace(lamp: Light) -> bool {
  return lamp.kind == LIGHT_SPOT && lamp.cosOuter > 0.49999;
}
