// Dithering keeps slow gradients from showing as bands. It is less than one step, in Roberts's R2 pattern.
fn writePicture(pixel: vec2u, color: vec4f, isDithered: bool) {
  if (view.isComposited != 0u || any(view.origin + pixel >= textureDimensions(picture))) { return; }
  let noise = select(0.0, (f32((pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u) >> 24u) - 127.5) / (280.0 * 255.0), isDithered);
  let encoded = srgbFromLinear(saturate(color.rgb / max(color.a, 1e-6))) + noise;
  textureStore(picture, view.origin + pixel, vec4f(encoded * select(color.a, 1.0, view.straightAlpha != 0u), color.a));
}
