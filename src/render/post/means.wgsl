// What a pixel's samples come to so far.
struct Mean {
  // Linear and premultiplied.
  color: vec4f,
  // The least distance ahead: of its own samples, and of the last ones around it.
  distance: f32,
  around: f32,
  // How many samples it is worth.
  count: u32,
}

// Halves hold any brightness, and unorms are finer where a mean of many samples needs it.
fn packMean(mean: Mean) -> vec4u {
  let halves = vec2u(pack2x16float(mean.color.rg), pack2x16float(mean.color.ba));
  let unorms = vec2u(pack2x16unorm(mean.color.rg), pack2x16unorm(mean.color.ba));
  return vec4u(select(unorms, halves, view.brightest > 1.0), bitcast<u32>(mean.distance), insertBits(bitcast<u32>(mean.around), mean.count, 0u, 12u));
}

fn lastMeanAt(pixel: vec2u) -> Mean {
  let stored = textureLoad(lastMean, pixel, 0);
  let halves = vec4f(unpack2x16float(stored.x), unpack2x16float(stored.y));
  let unorms = vec4f(unpack2x16unorm(stored.x), unpack2x16unorm(stored.y));
  return Mean(select(unorms, halves, view.brightest > 1.0), bitcast<f32>(stored.z), bitcast<f32>(stored.w), extractBits(stored.w, 0u, 12u));
}
