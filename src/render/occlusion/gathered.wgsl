// `gathered` has a record for every `gatherStride` pixels each way. Each pair is the light that has reached it, and
// that which would have with nothing in the way: around its normal, and around its mirror ray.
struct Gathered { distance: f32, normal: vec3f, shadedNormal: vec3f, diffuse: vec2f, mirror: vec2f }

fn gatherSize() -> vec2u {
  return (view.size + view.gatherStride - 1u) / view.gatherStride;
}

fn gatheredAt(texel: vec2u) -> Gathered {
  let words = gathered[texel.y * gatherSize().x + texel.x];
  let normals = unpack4x8snorm(words.y);
  return Gathered(bitcast<f32>(words.x), unfoldNormal(normals.xy), unfoldNormal(normals.zw), unpack2x16float(words.z), unpack2x16float(words.w));
}
