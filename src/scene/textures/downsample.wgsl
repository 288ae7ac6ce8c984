// Makes a mip level from the one above, with a box filter in linear light. At an odd size the box cuts through texels.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let size = textureDimensions(destination);
  if (any(thread.xy >= size)) { return; }
  let sourceSize = textureDimensions(source);
  let scale = vec2f(sourceSize) / vec2f(size);
  let low = vec2f(thread.xy) * scale;
  let high = low + scale;
  let end = min(vec2u(ceil(high)), sourceSize);

  var sum = vec4f(0.0);
  for (var y = u32(low.y); y < end.y; y++) {
    for (var x = u32(low.x); x < end.x; x++) {
      let overlap = min(vec2f(vec2u(x, y)) + 1.0, high) - max(vec2f(vec2u(x, y)), low);
      let texel = textureLoad(source, vec2u(x, y), 0);
      sum += vec4f(select(texel.rgb, linearFromSrgb(texel.rgb), SRGB), texel.a) * overlap.x * overlap.y;
    }
  }
  let mean = sum / (scale.x * scale.y);
  let encoded = vec4f(select(mean.rgb, srgbFromLinear(mean.rgb), SRGB), mean.a);
  // A quarter of all means of four bytes are ties. They go to the even value, on every driver and on the CPU.
  textureStore(destination, thread.xy, round(round(encoded * 255.0 * 1024.0) / 1024.0) / 255.0);
}
