// A texel of `horizons` is the bits of a distance, with its occlusion in the lowest 8. Both are 0 where nothing is.
struct Horizon { distance: f32, occlusion: f32 }

fn horizonAt(texel: vec2u) -> Horizon {
  let word = textureLoad(horizons, texel, 0).x;
  return Horizon(bitcast<f32>(word & ~255u), f32(word & 255u) / 255.0);
}
