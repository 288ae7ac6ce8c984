// In a target of one pixel, a triangle whose right edge passes 1/256 of a pixel beyond the centre.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(array(vec2f(1.0 / 128.0, -1.0), vec2f(1.0 / 128.0, 1.0), vec2f(-1.0, 0.0))[index], 0.0, 1.0);
}

@fragment
fn fragment() -> @location(0) u32 {
  return 1u;
}
