// Copies a picture into a target that compute cannot write. The first instance carries the viewport's corner.

struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) origin: vec2u }

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) origin: u32) -> Corner {
  let position = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
  return Corner(vec4f(position, 0.0, 1.0), vec2u(origin & 0xffffu, origin >> 16u));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let texel = textureLoad(picture, vec2u(corner.position.xy) - corner.origin, 0);
  if (!TAKES_LINEAR) { return texel; }
  return vec4f(linearFromSrgb(texel.rgb / max(texel.a, 1e-6)) * texel.a, texel.a);
}
