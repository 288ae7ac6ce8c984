// Light that comes from other things in view, at rest. Each texel of half the resolution sends a few rays through the
// view's depths, and takes the light that the last sample had where they hit. So each sample adds a bounce. The result
// is that light, and the share of the rays that hit. A second dispatch averages 4x4 texels.

const RAYS = 4u;
const STEPS = 10;
// As a share of the view's height.
const RAY_LENGTH = 0.6;
// A brighter speck would take far more rays than there are.
const MAX_BOUNCED = 24.0;
// The side of a thing that is not seen is taken to be this much as bright as the side that is.
const BACK_SHARE = 0.6;

// Depths say nothing of what is behind a surface, so each is taken to be about as thick as a step is long.
fn trace(start: vec3f, ray: vec3f, jitter: f32) -> vec4f {
  let reach = length(ray);
  var hit = vec3f(0.0);
  for (var step = 0; step < STEPS; step++) {
    let share = (f32(step) + jitter) / f32(STEPS);
    let point = start + ray * (share * share);
    let clip = view.clipFromRelative * vec4f(point, 1.0);
    let place = pixelFromNdc(clip.xy / clip.w);
    if (clip.w <= 0.0 || any(place < vec2f(0.0)) || any(place >= vec2f(view.size))) { break; }
    let behind = dot(point, view.forward) - distanceOfPixel(vec2u(place));
    if (behind > 0.0 && behind < reach * (share + 0.05) * 3.0 / f32(STEPS)) {
      hit = vec3f(place, distanceOfPixel(vec2u(place)));
      break;
    }
  }
  if (hit.z == 0.0) { return vec4f(0.0); }
  let isBack = dot(planeAt(vec2u(hit.xy), hit.z).normal, ray) > 0.0;
  return vec4f(min(textureLoad(source, vec2u(hit.xy) / 2u, 0).rgb * select(1.0, BACK_SHARE, isBack), vec3f(MAX_BOUNCED)), 1.0);
}

fn bounceAt(texel: vec2u, plane: Plane) -> vec4f {
  let cell = cellOf(texel);
  let axes = axesAround(plane.normal);
  let pixel = pixelSizeAt(plane.distance);
  var sum = vec4f(0.0);
  for (var i = 0u; i < RAYS; i++) {
    let index = f32(i * 16u + cell);
    let out = (index + view.noise.x) / f32(RAYS * 16u);
    let turn = (index * 0.381966 + view.noise.y) * 2.0 * PI;
    let direction = axes * vec2f(cos(turn), sin(turn)) * sqrt(out) + plane.normal * sqrt(1.0 - out);
    let jitter = fract(index * 0.7071 + view.noise.x * 5.0 + view.noise.y * 3.0);
    sum += trace(plane.point + plane.normal * pixel * 1.5, direction * pixel * f32(view.size.y) * RAY_LENGTH, jitter);
  }
  // The first sample had no bounce, which the others make up for.
  return sum / f32(RAYS) * vec4f(vec3f(f32(view.refinedSamples) / f32(view.refinedSamples - 1u)), 1.0);
}

fn averageAt(texel: vec2u, plane: Plane) -> vec4f {
  var sum = vec4f(0.0);
  var total = 1e-20;
  for (var i = 0; i < 16; i++) {
    let other = inBlockOf(texel, i);
    let weight = likenessOf(other, plane);
    sum += textureLoad(source, other, 0) * weight;
    total += weight;
  }
  return sum / total;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let texel = thread.xy;
  if (any(texel * 2u >= view.size)) { return; }
  let distance = distanceOfPixel(texel * 2u);
  var result = vec4f(0.0);
  if (distance < NO_DISTANCE) {
    let plane = planeAt(texel * 2u, distance);
    if (isStage(STAGE_AGAIN)) { result = averageAt(texel, plane); } else { result = bounceAt(texel, plane); }
  }
  textureStore(nextShaded, texel, result);
}
