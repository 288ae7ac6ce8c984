// The surface of every lit material: three.js's lighting models, so that objects look the same whoever draws them.
// Light colours are divided by pi. lights.ts fills the buffer, and declares the constants.

struct Light {
  position: vec3f,
  kind: f32,
  color: vec3f,
  range: f32,
  // Towards the light, or the sky.
  direction: vec3f,
  decay: f32,
  // A hemisphere's ground colour, or the cosines of a spot's outer and inner cone.
  more: vec3f,
}

struct Lights { count: f32, splitSums: array<vec2f, TABLE_SIDE * TABLE_SIDE>, list: array<Light> }

var<storage> lights: Lights;

const NON_METAL = vec3f(0.04);
const LEAST_ROUGHNESS = 0.045;

// All that the lights bring to a point. Its colour, and for ambient light its occlusion, are yet to be applied.
struct Gathered { diffuse: vec3f, specular: vec3f, ambient: vec3f, mirrored: vec3f }

fn schlick(straightOn: vec3f, cosine: f32) -> vec3f {
  return mix(straightOn, vec3f(1.0), exp2((-5.55473 * cosine - 6.98316) * cosine));
}

fn ggx(alpha: f32, nl: f32, nv: f32, nh: f32) -> f32 {
  let alpha2 = alpha * alpha;
  let spread = max(1.0 - nh * nh * (1.0 - alpha2), alpha2);
  let masking = nl * sqrt(mix(nv * nv, 1.0, alpha2)) + nv * sqrt(mix(nl * nl, 1.0, alpha2));
  return 0.5 * alpha2 / (spread * spread * max(masking, 1e-6));
}

// The direction to a light, and the share of it that arrives.
fn arrival(light: Light) -> vec4f {
  if (light.kind == DIRECTIONAL) { return vec4f(light.direction, 1.0); }
  let offset = light.position - fragment.position;
  let away = max(length(offset), 1e-9);
  var share = 1.0 / max(pow(away, light.decay), 0.01);
  if (light.range > 0.0) {
    let window = saturate(1.0 - pow(away / light.range, 4.0));
    share *= window * window;
  }
  if (light.kind == SPOT) {
    let inside = saturate((dot(offset, light.direction) / away - light.more.x) / max(light.more.y - light.more.x, 1e-6));
    share *= smoothstep(0.0, 1.0, inside);
  }
  return vec4f(offset / away, share);
}

// How much of a reflection is sky, where roughness blurs the horizon.
fn skyShare(up: vec3f, alpha: f32) -> f32 {
  let height = dot(normalize(mix(reflect(-fragment.toEye, surface.normal), surface.normal, alpha * alpha)), up);
  let blur = 2.0 * alpha / (alpha + 1.0);
  return saturate(0.5 + 0.5 * height / sqrt(mix(height * height, 1.0, blur * blur)));
}

fn gather(alpha: f32, nv: f32, reflectance: vec3f) -> Gathered {
  var sum = Gathered();
  for (var i = 0u; i < u32(lights.count); i++) {
    let light = lights.list[i];
    if (light.kind == HEMISPHERE) {
      sum.ambient += mix(light.more, light.color, dot(surface.normal, light.direction) * 0.5 + 0.5);
      sum.mirrored += mix(light.more, light.color, skyShare(light.direction, alpha));
      continue;
    }
    let to = arrival(light);
    let nl = saturate(dot(surface.normal, to.xyz));
    if (nl * to.w <= 0.0) { continue; }
    let received = light.color * to.w * nl;
    let halfway = normalize(to.xyz + fragment.toEye);
    let nh = clamp(dot(surface.normal, halfway), 1e-9, 1.0);
    let vh = saturate(dot(fragment.toEye, halfway));
    if (params.model == STANDARD) {
      sum.diffuse += received * (1.0 - schlick(NON_METAL, vh));
      sum.specular += received * schlick(reflectance, vh) * ggx(alpha, nl, nv, nh);
    } else {
      sum.diffuse += received;
      let lobe = 0.25 * (params.shininess * 0.5 + 1.0) * pow(nh, params.shininess);
      if (params.model == PHONG) { sum.specular += received * schlick(params.specular, vh) * lobe; }
    }
  }
  return sum;
}

fn splitSum(roughness: f32, nv: f32) -> vec2f {
  let at = clamp(vec2f(roughness, nv) * TABLE_SIDE - 0.5, vec2f(0.0), vec2f(TABLE_SIDE - 1.001));
  let i = u32(at.y) * TABLE_SIDE + u32(at.x);
  let below = mix(lights.splitSums[i], lights.splitSums[i + 1u], fract(at.x));
  let above = mix(lights.splitSums[i + TABLE_SIDE], lights.splitSums[i + TABLE_SIDE + 1u], fract(at.x));
  return mix(below, above, fract(at.y));
}

// The share of ambient light that is reflected, after any number of bounces (Fdez-Agüera, 2019).
fn scattered(reflectance: vec3f, sums: vec2f) -> vec3f {
  let again = (1.0 - sums.x - sums.y) * mix(reflectance, vec3f(1.0), 1.0 / 21.0);
  return (reflectance * sums.x + sums.y) / (1.0 - again);
}

// Occlusion, less the light that bounces back in (Jimenez et al., 2016).
fn bounced(open: f32, albedo: vec3f) -> vec3f {
  let fit = ((2.0404 * albedo - 0.3324) * open + 0.6417 - 4.7951 * albedo) * open + 2.7552 * albedo + 0.6903;
  return open * max(fit, vec3f(1.0));
}

fn shade() {
  let base = surface.baseColor;
  let open = surface.occlusion;
  let roughness = max(surface.roughness, LEAST_ROUGHNESS);
  let nv = saturate(dot(surface.normal, fragment.toEye));
  let reflectance = mix(NON_METAL, base, surface.metallic);
  let sum = gather(roughness * roughness, nv, reflectance);
  var color = base * (sum.diffuse + sum.ambient * open) + sum.specular;
  if (params.model == STANDARD) {
    let albedo = base * (1.0 - surface.metallic);
    let sums = splitSum(roughness, nv);
    let offNonMetal = scattered(NON_METAL, sums);
    let mirrorOpen = saturate(pow(max(nv + open, 1e-9), exp2(-16.0 * roughness - 1.0)) - 1.0 + open);
    color = albedo * (sum.diffuse + sum.ambient * bounced(open, albedo) * (1.0 - offNonMetal))
      + sum.specular * (1.0 + reflectance * (1.0 / (sums.x + sums.y) - 1.0))
      + sum.mirrored * mix(offNonMetal, scattered(base, sums), surface.metallic) * bounced(mirrorOpen, reflectance);
  }
  surface.baseColor = color + surface.emissive;
  surface.unlit = true;
}
