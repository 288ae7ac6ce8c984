@fragment
fn layerFragment(corner: MaskedCorner, @builtin(front_facing) isFront: bool) {
  let opacity = opacityAt(corner);
  depthSlope = fwidth(corner.position.z) / f32(SUBPIXELS);
  let index = pixelAt(vec2u(corner.position.xy));
  if (opacity > 0.0) { writePixel(index, bitcast<u32>(corner.position.z), Sample(corner.keys.x, corner.keys.z, opacity, false, !isFront)); }
}
