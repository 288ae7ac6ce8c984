// Khronos PBR Neutral: colours below the knee keep their value, less what a dielectric reflects.
fn neutral(light: vec3f) -> vec3f {
  const KNEE = 0.76;
  const DESATURATION = 0.15;
  let darkest = min(light.r, min(light.g, light.b));
  let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
  let peak = peakOf(color);
  if (peak < KNEE) { return color; }
  let compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Stephen Hill's fit of the ACES output transform, at the exposure that other glTF viewers use.
fn aces(light: vec3f) -> vec3f {
  const INTO = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
  const OUT_OF = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
  let x = (light / 0.6) * INTO;
  return ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081)) * OUT_OF;
}

fn toneMap(light: vec3f) -> vec3f {
  switch (view.toneMap) {
    case TONE_MAP_NEUTRAL: { return neutral(light); }
    case TONE_MAP_ACES: { return aces(light); }
    default: { return light; }
  }
}
