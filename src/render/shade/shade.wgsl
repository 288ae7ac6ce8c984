// Shades each pixel once, and writes the picture.

// Linear and premultiplied.
fn colorAt(pixel: vec2u) -> vec4f {
  let nearest = nearestAt(pixel);
  if (nearest.y == 0u) { return view.background; }
  let surface = surfaceAt(nearest.x, pixel);
  // An unlit colour is meant to be shown as it is.
  if (surface.unlit) { return vec4f(saturate(surface.baseColor), 1.0); }
  return vec4f(saturate(toneMap(light(surface))), 1.0);
}

// The mean of the view's samples so far.
fn accumulate(pixel: vec2u, color: vec4f) -> vec4f {
  let stored = &accumulation[pixel.y * view.size.x + pixel.x];
  var mean = color;
  if (view.sampleIndex > 0u) {
    mean = mix(vec4f(unpack2x16unorm((*stored).x), unpack2x16unorm((*stored).y)), color, 1.0 / f32(view.sampleIndex + 1u));
  }
  *stored = vec2u(pack2x16unorm(mean.rg), pack2x16unorm(mean.ba));
  return mean;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size) || any(view.origin + pixel >= textureDimensions(picture))) { return; }
  var color = colorAt(pixel);
  if (view.sampleCount > 1u) { color = accumulate(pixel, color); }
  let encoded = srgbFromLinear(color.rgb / max(color.a, 1e-6));
  textureStore(picture, view.origin + pixel, vec4f(encoded * select(color.a, 1.0, view.straightAlpha != 0u), color.a));
}
