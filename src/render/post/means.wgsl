// What a pixel's samples come to so far.
struct Mean {
  // Linear and premultiplied.
  color: vec4f,
  // The least distance ahead: of its own samples, and of the last ones around it.
  distance: f32,
  around: f32,
  // How many samples it is worth.
  count: u32,
  // A coarse colour that is in the mean only for a while, or 0: see resolve.wgsl. It takes the place of `around`.
  loan: u32,
  // Whether its last sample was light, and not a colour to show exactly.
  isLight: bool,
}

const COUNT_BITS = 9u;

// Halves hold any brightness, and unorms are finer where a mean of many samples needs it.
fn packMean(mean: Mean) -> vec4u {
  let halves = vec2u(pack2x16float(mean.color.rg), pack2x16float(mean.color.ba));
  let unorms = vec2u(pack2x16unorm(mean.color.rg), pack2x16unorm(mean.color.ba));
  // The distance's sign marks a loan, and its lowest bit light.
  let rest = select(bitcast<vec2u>(vec2f(mean.distance, mean.around)), vec2u(bitcast<u32>(mean.distance) | (1u << 31u), mean.loan << COUNT_BITS), mean.loan != 0u);
  return vec4u(select(unorms, halves, view.brightest > 1.0), insertBits(rest.x, u32(mean.isLight), 0u, 1u), insertBits(rest.y, mean.count, 0u, COUNT_BITS));
}

fn lastMeanAt(pixel: vec2u) -> Mean {
  let stored = textureLoad(lastMean, pixel, 0);
  let halves = vec4f(unpack2x16float(stored.x), unpack2x16float(stored.y));
  let unorms = vec4f(unpack2x16unorm(stored.x), unpack2x16unorm(stored.y));
  let hasLoan = stored.z >= 1u << 31u;
  let distances = abs(bitcast<vec2f>(select(stored.zw, stored.zz, hasLoan) & vec2u(~1u)));
  return Mean(select(unorms, halves, view.brightest > 1.0), distances.x, distances.y, extractBits(stored.w, 0u, COUNT_BITS), select(0u, stored.w >> COUNT_BITS, hasLoan), (stored.z & 1u) != 0u);
}
