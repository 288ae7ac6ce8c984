fn writePicture(pixel: vec2u, color: vec4f) {
  if (view.isComposited != 0u || any(view.origin + pixel >= textureDimensions(picture))) { return; }
  let encoded = srgbFromLinear(saturate(color.rgb / max(color.a, 1e-6)));
  textureStore(picture, view.origin + pixel, vec4f(encoded * select(color.a, 1.0, view.straightAlpha != 0u), color.a));
}
