// Draws a band around what shows of the selected objects.

fn isSelected(pixel: vec2i) -> bool {
  return (textureLoad(marks, withinView(pixel), 0).x & MARK_IS_SELECTED) != 0u;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = vec2i(thread.xy);
  if (any(thread.xy >= view.size) || isSelected(pixel)) { return; }
  let width = select(2, 3, view.size.y > 1400u);
  var isNear = false;
  for (var y = -width; y <= width; y++) {
    for (var x = -width; x <= width; x++) { isNear |= x * x + y * y <= width * width + 1 && isSelected(pixel + vec2i(x, y)); }
  }
  if (isNear) { textureStore(nextShaded, pixel, vec4f(view.selectionColor, 1.0)); }
}
