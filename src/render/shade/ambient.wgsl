// Light from the environment.

fn inEnvironment(direction: vec3f) -> vec3f {
  let turn = view.environmentTurn;
  return vec3f(direction.x * turn.x - direction.z * turn.y, direction.y, direction.x * turn.y + direction.z * turn.x);
}

fn gradientAt(direction: vec3f) -> vec3f {
  return mix(view.groundColor, view.skyColor, saturate(direction.y * 0.5 + 0.5));
}

fn ambientFrom(direction: vec3f, roughness: f32) -> vec3f {
  if (!WITH_ENVIRONMENT) { return gradientAt(direction); }
  let level = pow(max(roughness, 1e-4), 1.0 / ROUGHNESS_CURVE) * f32(CUBE_LEVELS - 1u);
  return textureSampleLevel(environment, smoothSampler, inEnvironment(direction), level).rgb * view.environmentScale;
}

fn skyAt(pixel: vec2u) -> vec3f {
  let direction = -towardsEye(pointOfPixel(pixel, 1.0));
  if (!WITH_ENVIRONMENT) { return gradientAt(direction); }
  let texelsPerPixel = view.pixelSize * view.perspective * f32(textureDimensions(panorama).y) / PI;
  let level = log2(max(texelsPerPixel, 1.0));
  return textureSampleLevel(panorama, smoothSampler, panoramaUv(inEnvironment(direction)), level).rgb * view.environmentScale;
}

// A rough lobe lies nearer the normal than a mirror's ray does.
fn mirroredFrom(normal: vec3f, toEye: vec3f, roughness: f32) -> vec3f {
  let smoothness = 1.0 - roughness * roughness;
  return ambientFrom(mix(normal, reflect(-toEye, normal), smoothness * (sqrt(smoothness) + 1.0 - smoothness)), roughness);
}

// A brushed surface mirrors as a bundle of rods would.
fn brushedNormal(lobes: Lobes) -> vec3f {
  if (!WITH_ANISOTROPY || finish.anisotropy == 0.0) { return lobes.normal; }
  let rod = cross(lobes.normal, facet.grain);
  let kept = 1.0 - finish.anisotropy * (1.0 - lobes.roughness);
  return directionOf(mix(directionOf(lobes.toEye - rod * dot(rod, lobes.toEye)), lobes.normal, kept * kept * kept * kept));
}

// What blocks the environment reflects some of it. Taking that to be like the surface itself keeps a white one white.
fn withBounces(open: f32, albedo: vec3f) -> vec3f {
  return open / max(1.0 - saturate(albedo) * (1.0 - open), vec3f(1e-4));
}

// `open` is the share of the environment that is not blocked: around the normal, and around the mirror's ray.
fn ambient(lobes: Lobes, surface: Surface, open: vec2f) -> vec3f {
  var shares = mat2x3f(vec3f(surface.occlusion), vec3f(surface.occlusion));
  if (WITH_OCCLUSION) {
    let mirror = mix(open.y, open.x, saturate(lobes.roughness * 1.5 - 0.5));
    shares = mat2x3f(min(shares[0], withBounces(open.x, surface.baseColor)), min(shares[1], withBounces(mirror, surface.baseColor)));
  }
  let even = ambientFrom(lobes.normal, 1.0);
  var glossy = lobes.specular * mirroredFrom(brushedNormal(lobes), lobes.toEye, lobes.roughness);
  if (WITH_CLEARCOAT) { glossy += lobes.coat * mirroredFrom(facet.coatNormal, lobes.toEye, finish.clearcoatRoughness); }
  return (lobes.diffuse + lobes.sheen) * even * shares[0] + glossy * shares[1];
}
