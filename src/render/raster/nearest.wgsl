// The nearer of what the two rasterisers drew at a pixel: an id, then the bits of its depth.
fn nearestAt(pixel: vec2u, usesHardware: bool) -> vec2u {
  let stored = visibility[pixelAt(pixel)];
  if (!usesHardware) { return stored; }
  let drawn = vec2u(textureLoad(hardwareIds, pixel, 0).x, bitcast<u32>(textureLoad(hardwareDepth, pixel, 0)));
  return select(stored, drawn, drawn.y > stored.y || (drawn.y == stored.y && drawn.y != 0u && drawn.x > stored.x));
}
