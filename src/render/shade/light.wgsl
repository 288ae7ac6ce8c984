// The BRDF of the glTF specification's appendix B, under a sun and a gradient of ambient light.

const DIELECTRIC_REFLECTANCE = 0.04;
// Below this the sun's highlight is narrower than a pixel, and sparkles.
const MIN_ROUGHNESS = 0.05;

fn fresnel(normalIncidence: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
  let x = 1.0 - cosine;
  return mix(normalIncidence, grazing, x * x * x * x * x);
}

// GGX with height-correlated Smith masking, times pi, as light colours are divided by it.
fn specularLobe(alpha: f32, nl: f32, nv: f32, nh: f32) -> f32 {
  let alpha2 = alpha * alpha;
  let spread = max(nh * nh * (alpha2 - 1.0) + 1.0, alpha2);
  let masking = nl * sqrt(mix(nv * nv, 1.0, alpha2)) + nv * sqrt(mix(nl * nl, 1.0, alpha2));
  return alpha2 / (spread * spread) * 0.5 / max(masking, 1e-6);
}

fn ambientFrom(direction: vec3f) -> vec3f {
  return mix(view.groundColor, view.skyColor, saturate(direction.y * 0.5 + 0.5));
}

fn towardsEye(position: vec3f) -> vec3f {
  return select(-view.forward, -directionOf(position + view.originFromEye), view.perspective == 1.0);
}

fn light(surface: Surface) -> vec3f {
  let n = surface.normal;
  let toEye = towardsEye(surface.position);
  let halfway = directionOf(toEye + view.sunDirection);
  let nl = saturate(dot(n, view.sunDirection));
  let nv = clamp(abs(dot(n, toEye)), 1e-4, 1.0);
  let roughness = max(surface.roughness, MIN_ROUGHNESS);
  let alpha = roughness * roughness;
  let dielectric = vec3f(DIELECTRIC_REFLECTANCE);
  let reflectance = mix(dielectric, surface.baseColor, surface.metallic);
  let albedo = surface.baseColor * (1.0 - surface.metallic);

  let vh = saturate(dot(toEye, halfway));
  let diffuse = albedo * (1.0 - fresnel(dielectric, vec3f(1.0), vh));
  let specular = fresnel(reflectance, vec3f(1.0), vh) * specularLobe(alpha, nl, nv, saturate(dot(n, halfway)));
  let direct = (diffuse + specular) * view.sunColor * nl;

  // A rough surface reflects less at grazing angles, and from nearer its normal.
  let reflected = fresnel(reflectance, max(vec3f(1.0 - roughness), reflectance), nv);
  let mirrored = ambientFrom(mix(reflect(-toEye, n), n, alpha));
  let ambient = albedo * (1.0 - reflected) * ambientFrom(n) + reflected * mirrored;
  return direct + ambient * surface.occlusion + surface.emissive;
}
