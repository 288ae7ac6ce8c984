// `gathered` has a record for every `gatherStride` pixels each way. Each pair is the light that has reached it, and
// that which would have with nothing in the way: around its normal, and around its mirror ray.
struct Gathered { distance: f32, normal: vec3f, diffuse: vec2f, mirror: vec2f }

fn gatherSize() -> vec2u {
  return (view.size + view.gatherStride - 1u) / view.gatherStride;
}

fn gatheredAt(texel: vec2u) -> Gathered {
  let words = gathered[texel.y * gatherSize().x + texel.x];
  let normal = vec3f((vec3u(words.y) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
  return Gathered(bitcast<f32>(words.x), normal, unpack2x16float(words.z), unpack2x16float(words.w));
}
