// Brings a picture into a target that compute cannot write, or over a host's colour and depth.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn encoded(color: vec4f) -> vec4f {
  return select(vec4f(srgbFromLinear(color.rgb / max(color.a, 1e-6)) * color.a, color.a), color, TAKES_LINEAR);
}

@fragment
fn color(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return encoded(lastMeanAt(vec2u(position.xy) - view.origin).color);
}

struct Layered { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

@fragment
fn colorAndDepth(@builtin(position) position: vec4f) -> Layered {
  let mean = lastMeanAt(vec2u(position.xy) - view.origin);
  let terms = view.hostDepth.xz * mean.distance + view.hostDepth.yw;
  // The background lies on the far plane.
  let depth = select(terms.x / terms.y, view.hostFarDepth, mean.distance == NO_DISTANCE);
  if (mean.color.a == 0.0 ) { discard; }
  return Layered(encoded(mean.color), saturate(depth));
}
