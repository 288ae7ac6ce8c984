// Passes at half the resolution vary their rays across each 4x4 texels, and then average any such block.

fn cellOf(texel: vec2u) -> u32 {
  return (texel.x + texel.y * 2u) % 4u * 4u + (texel.y + texel.x / 2u * 2u) % 4u;
}

fn inBlockOf(texel: vec2u, index: i32) -> vec2u {
  return withinView((vec2i(texel) + vec2i(index % 4, index / 4) - 1) * 2) / 2u;
}

fn likenessOf(texel: vec2u, plane: Plane) -> f32 {
  let distance = horizonAt(texel).distance;
  return select(0.0, likeness(plane, pointOfPixel(texel * 2u, distance)), distance > 0.0);
}
