// What the passes after rasterising ask about a pixel. Both rasterisers' depths must be in `visibility`.

fn withinView(pixel: vec2i) -> vec2u {
  return vec2u(clamp(pixel, vec2i(0), vec2i(view.size) - 1));
}

fn depthOfPixel(pixel: vec2u) -> f32 {
  return bitcast<f32>(visibility[pixelAt(pixel)].y);
}

fn distanceOfPixel(pixel: vec2u) -> f32 {
  let depth = depthOfPixel(pixel);
  return select(distanceAt(depth), NO_DISTANCE, depth == 0.0);
}
