// Iridescence: the light that a thin film and what lies under it reflect together (Belcour and Barla, 2017).

// The mean of an interference fringe as the eye sees it, in linear sRGB. `path` is in micrometres. The paper fits the
// eye's response over wave numbers with Gaussians: two for X, and one each for Y and Z.
fn fringe(path: f32, shift: vec3f) -> vec3f {
  const HEIGHTS = vec4f(0.8466, 1.0002, 1.0011, 0.1539);
  const CENTERS = vec4f(1.681, 1.7953, 2.2084, 2.2399);
  const WIDTHS = vec4f(0.0043278, 0.0093046, 0.0066121, 0.0045282);
  const RGB_FROM_XYZ = mat3x3f(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
  let phase = 2.0 * PI * path;
  let waves = HEIGHTS * cos(CENTERS * phase + shift.xyzx) * exp(-WIDTHS * phase * phase);
  return RGB_FROM_XYZ * (waves.xyz + vec3f(waves.w, 0.0, 0.0));
}

fn filmReflectance(base: vec3f, nv: f32) -> vec3f {
  let micrometres = finish.iridescenceThickness.y * 1e-3;
  // A film of no thickness must do nothing.
  let ior = mix(1.0, finish.iridescenceIor, smoothstep(0.0, 3e-5, micrometres));
  let inside = sqrt(saturate(1.0 - (1.0 - nv * nv) / (ior * ior)));
  let root = sqrt(clamp(base, vec3f(0.0), vec3f(0.9999)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let step = (baseIor - ior) / (baseIor + ior);
  let top = fresnel(vec3f(reflectanceBetween(ior, 1.0)), vec3f(1.0), nv).x;
  let bottom = fresnel(step * step, vec3f(1.0), inside);
  let shift = select(vec3f(PI), vec3f(0.0), baseIor < vec3f(ior));

  let roundTrip = clamp(top * bottom, vec3f(0.0), vec3f(0.9999));
  let fromBelow = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
  var sum = top + fromBelow;
  var strength = fromBelow - (1.0 - top);
  for (var order = 1.0; order <= 2.0; order += 1.0) {
    strength *= sqrt(roundTrip);
    sum += 2.0 * strength * fringe(order * 2.0 * ior * micrometres * inside, order * shift);
  }
  return saturate(sum);
}

// The film's reflectance is for this angle already, so it stands for both ends of the Fresnel curve.
fn underFilm(reflectances: mat2x3f, nv: f32) -> mat2x3f {
  let film = filmReflectance(reflectances[0], nv);
  return reflectances * (1.0 - finish.iridescence) + mat2x3f(film, film) * finish.iridescence;
}
