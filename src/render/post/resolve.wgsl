// Develops a sample, blends it into the mean of those before it, and writes the picture.

// The last picture is worth this many samples when refining starts from it.
const HEAD_START = 3u;

fn blendSample(pixel: vec2u) -> Mean {
  var glow = vec3f(0.0);
  if (view.bloom > 0.0) { glow = textureSampleLevel(source, atlasSampler, (vec2f(pixel) + 0.5) / vec2f(view.size), 0.0).rgb * view.bloom; }
  let distance = distanceOfPixel(pixel);
  var mean = Mean(develop(textureLoad(shaded, pixel, 0), glow), distance, distance, 1u);
  var last = Mean();
  if (WITH_TEMPORAL) {
    let around = lookAround(pixel, glow);
    mean.around = around.distances.x;
    if (view.blend == BLEND_TEMPORAL || view.blend == BLEND_SETTLE) { last = reproject(pixel, around); }
    if (view.blend == BLEND_SETTLE) { last.count = min(last.count, HEAD_START); }
    // An edge that this sample missed is still in the mean.
    if (distance == NO_DISTANCE && last.count > 0u) { mean.distance = mean.around; }
  }
  if (view.blend == BLEND_ADD) {
    last = lastMeanAt(pixel);
    mean.distance = min(mean.distance, last.distance);
  }
  mean.count += last.count;
  mean.color = mix(last.color, mean.color, 1.0 / f32(mean.count));
  return mean;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  if (view.blend == BLEND_SHOW) {
    writePicture(pixel, lastMeanAt(pixel).color);
    return;
  }
  let mean = blendSample(pixel);
  if (all(pixel < textureDimensions(nextMean))) { textureStore(nextMean, pixel, packMean(mean)); }
  writePicture(pixel, mean.color);
}
