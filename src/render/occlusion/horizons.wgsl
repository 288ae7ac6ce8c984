// Ambient occlusion from the depths in view, at half the resolution. Each pixel looks for the highest horizon in four
// directions, which differ across 4x4 pixels, and a second dispatch averages those (after Bavoil and others, 2008).

// As a share of the view's height, so that it suits a scene of any scale.
const RADIUS = 0.12;
// Once the true occlusion is known, only creases are left to find.
const CREASE_RADIUS = 0.04;
const STEPS = 6;
// Lower horizons are facets of a curve, or rounding.
const LEAST_RISE = 0.08;

fn occlusionAt(texel: vec2u, plane: Plane) -> f32 {
  let cell = cellOf(texel);
  let noise = fract((vec2f(vec2u(cell, cell * 7u % 16u)) + 0.5) / 16.0 + view.noise);
  let radius = max(mix(RADIUS, CREASE_RADIUS, view.gatherShare) * f32(view.size.y), 4.0);
  let reach = radius * pixelSizeAt(plane.distance);
  var direction = vec2f(cos(noise.x * PI * 0.5), sin(noise.x * PI * 0.5));
  var sum = 0.0;
  for (var turn = 0; turn < 4; turn++) {
    var highest = 0.0;
    for (var step = 0; step < STEPS; step++) {
      let share = (f32(step) + noise.y) / f32(STEPS);
      let place = vec2f(texel * 2u) + 0.5 + direction * (1.5 + share * share * radius);
      if (any(place < vec2f(0.0)) || any(place >= vec2f(view.size))) { break; }
      let offset = (pointOfPixel(vec2u(place), min(distanceOfPixel(vec2u(place)), plane.distance + reach * 4.0)) - plane.point) / reach;
      let square = dot(offset, offset);
      let rise = saturate((dot(offset, plane.normal) * inverseSqrt(square) - LEAST_RISE) / (1.0 - LEAST_RISE));
      // What is far in front would draw a halo.
      highest = max(highest, rise * rise * saturate(1.5 - square * 1.5));
    }
    sum += highest;
    direction = vec2f(-direction.y, direction.x);
  }
  return sum * 0.25;
}

fn averageAt(texel: vec2u, plane: Plane) -> f32 {
  var sum = vec2f(0.0);
  for (var i = 0; i < 16; i++) {
    let other = inBlockOf(texel, i);
    sum += vec2f(horizonAt(other).occlusion, 1.0) * likenessOf(other, plane);
  }
  return sum.x / max(sum.y, 1e-20);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let texel = thread.xy;
  if (any(texel * 2u >= view.size)) { return; }
  let distance = distanceOfPixel(texel * 2u);
  var word = 0u;
  if (distance < NO_DISTANCE) {
    let plane = planeAt(texel * 2u, distance);
    var occlusion: f32;
    if (isStage(STAGE_AGAIN)) { occlusion = averageAt(texel, plane); } else { occlusion = occlusionAt(texel, plane); }
    word = insertBits(bitcast<u32>(distance), u32(saturate(occlusion) * 255.0 + 0.5), 0u, 8u);
  }
  textureStore(nextHorizons, texel, vec4u(word));
}
