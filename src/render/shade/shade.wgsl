// Shades each pixel once, and writes the picture.

// Linear and premultiplied.
fn colorAt(id: u32, pixel: vec2u) -> vec4f {
  if (id == 0u) { return view.background; }
  if (WITH_DEBUG) { return vec4f(debugColor(id, pixel), 1.0); }
  let surface = surfaceAt(id, pixel);
  // An unlit colour is meant to be shown as it is.
  if (surface.unlit) { return vec4f(saturate(surface.baseColor), 1.0); }
  return vec4f(saturate(toneMap(light(surface))), 1.0);
}

// The mean of the view's samples so far.
fn accumulate(pixel: vec2u, color: vec4f) -> vec4f {
  let stored = textureLoad(lastMean, pixel, 0);
  let last = vec4f(unpack2x16unorm(stored.x), unpack2x16unorm(stored.y));
  let mean = select(mix(last, color, 1.0 / f32(view.sampleIndex + 1u)), color, view.sampleIndex == 0u);
  textureStore(nextMean, pixel, vec4u(pack2x16unorm(mean.rg), pack2x16unorm(mean.ba), 0u, 0u));
  return mean;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  viewIndex = thread.z;
  let pixel = thread.xy;
  if (any(pixel >= view.size) || any(view.origin + pixel >= textureDimensions(picture))) { return; }
  let nearest = nearestAt(pixel, view.usesHardware != 0u);
  if (nearest.x == 0u && view.chunk.x > 0u) { return; }
  // The next chunk's ids mean other triangles. It gets the depth alone, and shades only where it draws over that.
  if (view.chunk.x + 1u < view.chunk.y) { visibility[pixelAt(pixel)] = vec2u(0u, nearest.y); }
  var color = colorAt(nearest.x, pixel);
  if (view.sampleCount > 1u) { color = accumulate(pixel, color); }
  let encoded = srgbFromLinear(color.rgb / max(color.a, 1e-6));
  textureStore(picture, view.origin + pixel, vec4f(encoded * select(color.a, 1.0, view.straightAlpha != 0u), color.a));
}
