// Draws a band around what shows of the selected objects.

// With more of the selection around it, a pixel is a speck of something else that pokes through, and no border.
const MOST_SELECTED = 0.66;

fn isSelected(pixel: vec2i) -> bool {
  return (textureLoad(marks, withinView(pixel), 0).x & MARK_IS_SELECTED) != 0u;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = vec2i(thread.xy);
  if (any(thread.xy >= view.size) || isSelected(pixel)) { return; }
  let width = select(2, 3, view.size.y > 1400u);
  var counts = vec2f(0.0);
  for (var y = -width; y <= width; y++) {
    for (var x = -width; x <= width; x++) {
      if (x * x + y * y <= width * width + 1) { counts += vec2f(f32(isSelected(pixel + vec2i(x, y))), 1.0); }
    }
  }
  if (counts.x > 0.0 && counts.x < counts.y * MOST_SELECTED) { textureStore(nextShaded, pixel, vec4f(view.selectionColor, 1.0)); }
}
