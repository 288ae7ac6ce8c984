// Blurs a panorama by GGX into one level of a cube (Karis, 2013). In a narrow lobe, each sample reads the mip level
// that is as wide as its share (Krivanek and Colbert, 2008). A wide lobe sums every patch, and so has no noise at all.

const FIRST_WIDE_LEVEL = 3u;

fn cubeDirection(face: u32, at: vec2f) -> vec3f {
  let side = select(1.0, -1.0, face % 2u == 1u);
  return normalize(array(vec3f(side, -at.y, -at.x * side), vec3f(at.x, side, at.y * side), vec3f(at.x * side, -at.y, side))[face / 2u]);
}

fn lightFrom(direction: vec3f, solidAngle: f32) -> vec3f {
  let size = vec2f(textureDimensions(panorama));
  let level = 0.5 * log2(solidAngle * size.x * size.y / (2.0 * PI * PI));
  return textureSampleLevel(panorama, smoothSampler, panoramaUv(direction), max(level, 0.0)).rgb;
}

fn sumOfPatches(normal: vec3f, alpha2: f32) -> vec4f {
  var sum = vec4f(0.0);
  for (var i = 0u; i < PATCHES; i++) {
    let nl = saturate(dot(normal, patches[i][0].xyz));
    let spread = mix(1.0, alpha2, 0.5 + 0.5 * nl);
    sum += vec4f(patches[i][1].rgb, patches[i][0].w) * (nl / (spread * spread));
  }
  return sum;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let side = textureDimensions(cube).x;
  let level = firstLeadingBit(CUBE_SIDE / side);
  let normal = cubeDirection(thread.z, (vec2f(thread.xy) + 0.5) / f32(side) * 2.0 - 1.0);
  let axes = axesAround(normal);
  let alpha2 = select(pow(f32(level) / f32(CUBE_LEVELS - 1u), 4.0 * ROUGHNESS_CURVE), 1e-6, level == 0u);
  let count = array(1u, 32u, 128u, 0u, 0u)[level];
  let texelAngle = 4.0 * PI / f32(6u * side * side);

  var sum = vec4f(0.0);
  if (level >= FIRST_WIDE_LEVEL) { sum = sumOfPatches(normal, alpha2); }
  for (var i = 0u; i < count; i++) {
    let share = f32(i) / f32(count);
    let nh2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
    let nl = 2.0 * nh2 - 1.0;
    if (nl <= 0.0) { break; }
    let turn = fract(f32(i) * 0.381966) * 2.0 * PI;
    let direction = normal * nl + axes * vec2f(cos(turn), sin(turn)) * sqrt(saturate(1.0 - nl * nl));
    let spread = (1.0 - nh2) + nh2 * alpha2;
    let sampleAngle = 4.0 * PI * spread * spread / (alpha2 * f32(count));
    sum += vec4f(lightFrom(direction, max(sampleAngle * 2.0, texelAngle)), 1.0) * nl;
  }
  textureStore(cube, thread.xy, thread.z, sum / sum.w);
}
