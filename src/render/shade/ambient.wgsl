// Light from the environment.

// For each sample of a picture that is refined with at least so many.
const LOBE_RAYS = 8u;
const LEAST_LOBE_SAMPLES = 4u;
// The most that a white blocker gives back. Paint scatters some of it into the shade, and metal mirrors it on.
const MAX_BOUNCE = 0.65;
const MAX_MIRRORED = 0.9;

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

// At rest there is time to follow the lobe itself, which is drawn out at grazing angles. Each ray is of a facet that the
// eye sees (Dupuy and Benyoub, 2023), and reads a level twice as wide as its share of the lobe.
fn sampledFrom(lobes: Lobes, prefiltered: vec3f) -> vec3f {
  let axes = axesAround(lobes.normal);
  let alphas = vec3f(vec2f(max(lobes.roughness * lobes.roughness, 1e-3)), 1.0);
  let frame = mat3x3f(axes[0], axes[1], lobes.normal);
  let eye = vec3f(lobes.toEye * axes, lobes.nv);
  let eyeReach = length(eye * alphas);
  let stretched = eye * alphas / eyeReach;
  var sum = prefiltered * 1e-4;
  var total = 1e-4;
  for (var i = 0u; i < LOBE_RAYS; i++) {
    let up = (f32(i) + view.noise.x) / f32(LOBE_RAYS) * (1.0 + stretched.z);
    let turn = (f32(i) * 0.381966 + view.noise.y) * 2.0 * PI;
    let out = sqrt(saturate(1.0 - (up - stretched.z) * (up - stretched.z)));
    let halfway = directionOf(vec3f(vec2f(cos(turn), sin(turn)) * out + stretched.xy, up) * alphas);
    let ray = reflect(-eye, halfway);
    if (ray.z <= 0.0) { continue; }
    let masking = ray.z * (eye.z + eyeReach) / (ray.z * eyeReach + eye.z * length(ray * alphas));
    let weight = masking * peakOf(fresnel(lobes.headOn, lobes.grazing, saturate(dot(eye, halfway))));
    let slope = dot(halfway / alphas, halfway / alphas);
    let blur = 2.0 * slope * sqrt(alphas.x * alphas.y / f32(LOBE_RAYS * view.refinedSamples));
    sum += ambientFrom(frame * ray, min(sqrt(blur), lobes.roughness)) * weight;
    total += weight;
  }
  return sum / total;
}

// Rays follow one bounce between the facets, which is most of the light unless the surface is very rough. A brushed
// surface keeps the bent normal that glTF describes, and so the look that it has in motion.
fn glossFrom(lobes: Lobes) -> vec3f {
  let prefiltered = mirroredFrom(brushedNormal(lobes), lobes.toEye, lobes.roughness);
  if (!WITH_ENVIRONMENT || view.refinedSamples < LEAST_LOBE_SAMPLES) { return prefiltered; }
  var share = 1.0 - smoothstep(0.7, 1.0, lobes.roughness);
  if (WITH_ANISOTROPY) { share *= saturate(1.0 - finish.anisotropy * 4.0); }
  return mix(prefiltered, sampledFrom(lobes, prefiltered), share);
}

// `open` is the share of the environment that is not blocked: around the normal, and around the mirror's ray. `bounce`
// is the light of the things in view that are in the way, and the share of all directions that they take.
struct Surroundings { open: vec2f, bounce: vec4f }

fn surroundingsAt(pixel: vec2u) -> Surroundings {
  var around = Surroundings(vec2f(1.0), vec4f(0.0));
  if (!WITH_OCCLUSION) { return around; }
  let roots = textureLoad(openness, pixel, 0).xy;
  around.open = roots * roots;
  if (view.hasBounce != 0u) { around.bounce = textureLoad(bounce, pixel, 0) / vec4f(vec3f(max(view.exposure, 1e-20)), 1.0); }
  return around;
}

// What blocks the environment reflects some of it. Where it was not seen, it is taken to be like the surface itself.
fn withBounces(open: f32, unseen: f32, given: vec3f) -> vec3f {
  return mix(vec3f(open), open / (1.0 - given * (1.0 - open)), unseen);
}

fn ambient(lobes: Lobes, surface: Surface, around: Surroundings) -> vec3f {
  var shares = mat2x3f(vec3f(surface.occlusion), vec3f(surface.occlusion));
  var bounced = vec3f(0.0);
  if (WITH_OCCLUSION) {
    let open = vec2f(around.open.x, mix(around.open.y, around.open.x, saturate(lobes.roughness * 1.5 - 0.5)));
    let unseen = saturate(1.0 - around.bounce.a / max(1.0 - open.x, 0.05));
    let albedo = saturate(surface.baseColor);
    shares = mat2x3f(min(shares[0], withBounces(open.x, unseen, albedo * MAX_BOUNCE)), min(shares[1], withBounces(open.y, unseen, albedo * MAX_MIRRORED)));
    let mirrored = (1.0 - open.y) / max(max(around.bounce.a, 1.0 - open.x), 0.1);
    bounced = around.bounce.rgb * (lobes.diffuse + lobes.sheen + (lobes.specular + lobes.coat) * mirrored);
  }
  let even = ambientFrom(lobes.normal, 1.0);
  var glossy = lobes.specular * glossFrom(lobes);
  if (WITH_CLEARCOAT) { glossy += lobes.coat * mirroredFrom(facet.coatNormal, lobes.toEye, finish.clearcoatRoughness); }
  return (lobes.diffuse + lobes.sheen) * even * shares[0] + glossy * shares[1] + bounced;
}
