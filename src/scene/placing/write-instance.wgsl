// A dispatch places the instances of one set that lie in one chunk. Their anchors, meshes and materials stay the CPU's.

// Zeros hide an instance. So does a transform that is not finite.
fn writeTransform(thread: u32, columns: mat4x3f, isShown: bool) {
  let total = dot(abs(columns[0]) + abs(columns[1]) + abs(columns[2]) + abs(columns[3]), vec3f(1.0));
  for (var column = 0u; column < 4u; column++) {
    let at = (job.firstRecord + thread) * 4u + column;
    instances[at] = vec4u(select(vec3u(0u), bitcast<vec3u>(columns[column]), isShown && isFinite(total)), instances[at].w);
  }
}

// layout.ts has the format.
fn writeTint(thread: u32, color: vec3f) {
  let brightest = peakOf(color);
  let exponent = clamp(ceil(log2(max(brightest, 1e-9))), 1.0 - f32(TINT_BIAS), 31.0 - f32(TINT_BIAS));
  let channels = vec3u(round(saturate(color / exp2(exponent)) * 511.0)) << vec3u(0u, 9u, 18u);
  instances[(job.firstRecord + thread) * 4u + 3u].w = channels.r | channels.g | channels.b | (u32(exponent + f32(TINT_BIAS)) << 27u);
}
