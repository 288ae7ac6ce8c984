// Writes how open each pixel is to the environment, from the nearby records of both kinds that lie on its surface.
// It is stored as its root, which has finer steps in the dark.

struct Nearby { open: f32, bounce: vec4f }

fn nearbyAt(pixel: vec2u, plane: Plane) -> Nearby {
  // The average of each texel lies half a texel past it.
  let place = (vec2f(pixel) - 1.0) * 0.5;
  var sum = vec2f(0.0, 1e-4);
  var bounce = vec4f(0.0);
  for (var i = 0; i < 4; i++) {
    let corner = vec2i(floor(place)) + vec2i(i % 2, i / 2);
    let texel = withinView(corner * 2) / 2u;
    let near = 1.01 - abs(vec2f(corner) - place);
    let weight = near.x * near.y * likenessOf(texel, plane);
    sum += vec2f(horizonAt(texel).occlusion, 1.0) * weight;
    if (view.hasBounce != 0u) { bounce += textureLoad(source, texel, 0) * weight; }
  }
  return Nearby(1.0 - sum.x / sum.y, bounce / sum.y);
}

// `otherwise` counts only where no record is like this surface.
fn openByGathering(pixel: vec2u, plane: Plane, otherwise: f32) -> vec2f {
  let place = (vec2f(pixel) - view.jitter) / f32(view.gatherStride);
  var sum = vec3f(otherwise, otherwise, 1.0) * 1e-7;
  for (var i = 0; i < 9; i++) {
    let texel = vec2u(clamp(vec2i(round(place)) + vec2i(i % 3, i / 3) - 1, vec2i(0), vec2i(gatherSize()) - 1));
    let record = gatheredAt(texel);
    if (record.diffuse.y == 0.0) { continue; }
    let near = saturate(1.5 - abs(vec2f(texel) - place));
    let point = pointAt(vec2f(texel * view.gatherStride) + 0.5 + view.jitter, record.distance);
    let weight = near.x * near.y * likeness(plane, point) * exp((dot(record.normal, plane.normal) - 1.0) * 6.0);
    sum += vec3f(record.diffuse.x / record.diffuse.y, (record.mirror.x + 1e-6) / (record.mirror.y + 1e-6), 1.0) * weight;
  }
  return sum.xy / sum.z;
}

// As eyes adapt: from outside a room looks dark, and from within it does not.
fn indoorLight() -> f32 {
  let openness = bitcast<f32>(gathered[gatherSize().x * gatherSize().y].x);
  return view.indoorLight * mix(1.0, 0.2, smoothstep(0.15, 0.6, openness));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  if (depthOfPixel(pixel) == 0.0) {
    textureStore(nextOpenness, pixel, vec4f(1.0));
    return;
  }
  let plane = planeAt(pixel, distanceOfPixel(pixel));
  let nearby = nearbyAt(pixel, plane);
  // Horizons miss all that is out of view or hidden, so what they do find counts double.
  var open = vec2f(nearby.open * nearby.open);
  if (view.gatherShare > 0.0) {
    let direct = openByGathering(pixel, plane, nearby.open);
    // Light from no direction that the maps have comes past the creases, where no bounce was seen.
    let indoors = (1.0 - direct) * indoorLight() * open * (1.0 - nearby.bounce.a);
    // The maps are too coarse for the smallest creases, which the horizons have.
    open = mix(open, min(direct + indoors, vec2f(open.x, 1.0)), view.gatherShare);
  }
  textureStore(nextOpenness, pixel, vec4f(sqrt(open), 0.0, 0.0));
  if (view.hasBounce != 0u) { textureStore(nextShaded, pixel, nearby.bounce); }
}
