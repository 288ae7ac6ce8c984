// Shades each pixel once, and writes the picture. The passes with users' code come first, and mark the pixels of their
// `SHADER`. The plain one takes the rest, and so also stands in for code that has not compiled.

const IS_SHADED = 1u << 31u;

// Linear and premultiplied.
fn colorAt(id: u32, pixel: vec2u) -> vec4f {
  if (id == 0u) { return view.background; }
  if (WITH_DEBUG) { return vec4f(debugColor(id, pixel), 1.0); }
  let surface = surfaceAt(id, pixel);
  // An unlit colour is meant to be shown as it is.
  var color = surface.baseColor;
  if (!surface.unlit) { color = toneMap(light(surface)); }
  return vec4f(clamp(color, vec3f(0.0), vec3f(view.brightest)), 1.0);
}

// The mean of the view's samples so far.
fn accumulate(pixel: vec2u, color: vec4f, depth: u32) -> vec4f {
  var mean = Mean(color, select(distanceAt(bitcast<f32>(depth)), NO_DISTANCE, depth == 0u));
  if (view.sampleIndex > 0u) {
    let last = lastMeanAt(pixel);
    mean = Mean(mix(last.color, color, 1.0 / f32(view.sampleIndex + 1u)), min(last.distance, mean.distance));
  }
  textureStore(nextMean, pixel, packMean(mean));
  return mean.color;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  viewIndex = thread.z;
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  var nearest = nearestAt(pixel, view.usesHardware != 0u);
  if (view.far < NO_DISTANCE && distanceAt(bitcast<f32>(nearest.y)) > view.far) { nearest = vec2u(0u); }
  if (nearest.x == 0u && (view.chunk.x > 0u || SHADER != 0u)) { return; }
  if (SHADER != 0u) {
    if (nearest.x >= IS_SHADED || loadMaterial(objectOfSlot(nearest.x >> TRIANGLE_BITS).material).shader != SHADER) { return; }
    visibility[pixelAt(pixel)] = vec2u(nearest.x | IS_SHADED, nearest.y);
  }
  // The next chunk's ids mean other triangles. It gets the depth alone, and shades only where it draws over that.
  if (SHADER == 0u && view.chunk.x + 1u < view.chunk.y) { visibility[pixelAt(pixel)] = vec2u(0u, nearest.y); }
  if (nearest.x >= IS_SHADED) { return; }
  var color = colorAt(nearest.x, pixel);
  if (view.sampleCount > 1u || view.isComposited != 0u) { color = accumulate(pixel, color, nearest.y); }
  if (view.isComposited != 0u || any(view.origin + pixel >= textureDimensions(picture))) { return; }
  let encoded = srgbFromLinear(color.rgb / max(color.a, 1e-6));
  textureStore(picture, view.origin + pixel, vec4f(encoded * select(color.a, 1.0, view.straightAlpha != 0u), color.a));
}
