// The lobes of glTF's material. Light colours are divided by pi, so each lobe is times pi.

// Below this a light's highlight is narrower than a pixel, and sparkles.
const MIN_ROUGHNESS = 0.05;
const COAT_REFLECTANCE = 0.04;

// What a surface does with light, as far as that is the same for all lights.
struct Lobes {
  normal: vec3f,
  toEye: vec3f,
  nv: f32,
  roughness: f32,
  // The shares of even light that go each way. With white paint they come to 1.
  diffuse: vec3f,
  specular: vec3f,
  transmitted: vec3f,
  sheen: vec3f,
  coat: f32,
  // What the sheen and the coat let through. The first three above have it.
  beneath: f32,
  // The specular lobe's reflectance head on and at grazing angles, raised by what scatters more than once.
  headOn: vec3f,
  grazing: vec3f,
}

fn fresnel(headOn: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
  let x = 1.0 - cosine;
  return mix(headOn, grazing, x * x * x * x * x);
}

fn reflectanceBetween(a: f32, b: f32) -> f32 {
  return (a - b) * (a - b) / ((a + b) * (a + b));
}

// See albedos.ts.
fn albedosAt(nv: f32, roughness: f32) -> vec3f {
  let side = vec2f(textureDimensions(albedos));
  return textureSampleLevel(albedos, atlasSampler, (vec2f(roughness, sqrt(nv)) * (side - 1.0) + 0.5) / side, 0.0).rgb;
}

fn cosineToEye(normal: vec3f, toEye: vec3f) -> f32 {
  return clamp(abs(dot(normal, toEye)), 1e-4, 1.0);
}

fn lobesOf(surface: Surface, toEye: vec3f) -> Lobes {
  let nv = cosineToEye(surface.normal, toEye);
  var roughness = surface.roughness;
  // A brushed surface loses about as much as one of its mean alpha.
  if (WITH_ANISOTROPY) { roughness = sqrt(mix(roughness * roughness, 1.0, 0.5 * finish.anisotropy * finish.anisotropy)); }
  let sums = albedosAt(nv, roughness).xy;
  // Each column is a reflectance head on, and then at grazing angles.
  var dielectric = mat2x3f(vec3f(0.04), vec3f(1.0));
  var metal = mat2x3f(surface.baseColor, vec3f(1.0));
  if (WITH_SPECULAR) { dielectric = mat2x3f(min(reflectanceBetween(finish.ior, 1.0) * finish.specularColor, vec3f(1.0)), vec3f(1.0)) * finish.specular; }
  // One bounce between the facets loses light, which further bounces give back (Turquin, 2019).
  let lost = 1.0 / (sums.x + sums.y) - 1.0;
  let gains = mat2x3f(1.0 + dielectric[0] * lost, 1.0 + saturate(metal[0]) * lost);
  if (WITH_IRIDESCENCE && finish.iridescence > 0.0) {
    dielectric = underFilm(dielectric, nv);
    metal = underFilm(metal, nv);
  }

  var lobes = Lobes(surface.normal, toEye, nv, surface.roughness, vec3f(), vec3f(), vec3f(), vec3f(), 0.0, 1.0, vec3f(), vec3f());
  if (WITH_CLEARCOAT) { lobes.coat = finish.clearcoat * dot(albedosAt(cosineToEye(facet.coatNormal, toEye), finish.clearcoatRoughness).xy, vec2f(COAT_REFLECTANCE, 1.0)); }
  if (WITH_SHEEN) { lobes.sheen = finish.sheenColor * albedosAt(nv, finish.sheenRoughness).z * (1.0 - lobes.coat); }
  lobes.beneath = saturate(1.0 - lobes.coat - peakOf(lobes.sheen));
  lobes.headOn = mix(dielectric[0] * gains[0], metal[0] * gains[1], surface.metallic) * lobes.beneath;
  lobes.grazing = mix(dielectric[1] * gains[0], metal[1] * gains[1], surface.metallic) * lobes.beneath;
  lobes.specular = lobes.headOn * sums.x + lobes.grazing * sums.y;
  lobes.diffuse = surface.baseColor * ((1.0 - surface.metallic) * saturate(1.0 - peakOf(dielectric * sums * gains[0])) * lobes.beneath);
  if (WITH_TRANSMISSION) { lobes.transmitted = lobes.diffuse * finish.transmission; }
  lobes.diffuse -= lobes.transmitted;
  return lobes;
}

fn alphaOf(roughness: f32) -> f32 {
  return max(roughness, MIN_ROUGHNESS) * max(roughness, MIN_ROUGHNESS);
}

// GGX with height-correlated Smith masking.
fn ggx(alpha: f32, nl: f32, nv: f32, nh: f32) -> f32 {
  let alpha2 = alpha * alpha;
  let spread = max(nh * nh * (alpha2 - 1.0) + 1.0, alpha2);
  let masking = nl * sqrt(mix(nv * nv, 1.0, alpha2)) + nv * sqrt(mix(nl * nl, 1.0, alpha2));
  return alpha2 / (spread * spread) * 0.5 / max(masking, 1e-6);
}

// The same for a surface that is rougher along `facet.grain`.
fn brushedGgx(lobes: Lobes, toLight: vec3f, halfway: vec3f) -> f32 {
  let axes = mat3x3f(facet.grain, cross(lobes.normal, facet.grain), lobes.normal);
  let across = alphaOf(lobes.roughness);
  let alphas = vec3f(mix(across, 1.0, finish.anisotropy * finish.anisotropy), across, 1.0);
  let slope = (halfway * axes) / alphas;
  let light = toLight * axes;
  let masking = light.z * length((lobes.toEye * axes) * alphas) + lobes.nv * length(light * alphas);
  return 0.5 / max(alphas.x * alphas.y * dot(slope, slope) * dot(slope, slope) * masking, 1e-9);
}

// Estevez and Kulla's fibres (2017), with Neubelt and Pettineo's visibility (2013). albedos.ts has the same.
fn sheenLobe(nl: f32, nv: f32, nh: f32) -> f32 {
  let sharpness = 1.0 / max(finish.sheenRoughness * finish.sheenRoughness, MIN_SHEEN_ALPHA);
  return (2.0 + sharpness) * pow(max(1.0 - nh * nh, 1e-6), sharpness * 0.5) / (8.0 * (nl + nv - nl * nv));
}

// What goes to the eye of a light of 1.
fn reflected(lobes: Lobes, toLight: vec3f) -> vec3f {
  let halfway = directionOf(lobes.toEye + toLight);
  let nl = saturate(dot(lobes.normal, toLight));
  let nh = saturate(dot(lobes.normal, halfway));
  let vh = saturate(dot(lobes.toEye, halfway));
  var highlight = ggx(alphaOf(lobes.roughness), nl, lobes.nv, nh);
  if (WITH_ANISOTROPY && finish.anisotropy > 0.0) { highlight = brushedGgx(lobes, toLight, halfway); }
  var sum = lobes.diffuse + fresnel(lobes.headOn, lobes.grazing, vh) * highlight;
  if (WITH_SHEEN) { sum += finish.sheenColor * sheenLobe(nl, lobes.nv, nh) * (1.0 - lobes.coat); }
  sum *= nl;
  if (WITH_CLEARCOAT) {
    let cosines = saturate(facet.coatNormal * mat2x3f(toLight, halfway));
    let coat = ggx(alphaOf(finish.clearcoatRoughness), cosines.x, cosineToEye(facet.coatNormal, lobes.toEye), cosines.y);
    sum += fresnel(vec3f(COAT_REFLECTANCE), vec3f(1.0), vh) * (finish.clearcoat * coat * cosines.x);
  }
  return sum;
}
