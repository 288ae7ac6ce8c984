// Which view of a batch this workgroup draws. `view` in a shader stands for that entry of `views`.
var<private> viewIndex: u32;

fn pixelAt(pixel: vec2u) -> u32 {
  return view.pixelsAt + pixel.y * view.size.x + pixel.x;
}

fn isStage(flag: u32) -> bool {
  return (stage & flag) != 0u;
}

// 0 in the early phase and 1 in the late.
fn phase() -> u32 {
  return stage & STAGE_LATE;
}

// Gives an orthographic view's z, which is minus the distance, a reversed depth within the range of what is in view.
// A perspective view needs no range: its z is the near plane's distance, and its far plane is at infinity.
fn fitDepth(z: f32, range: vec2u) -> f32 {
  if (view.perspective == 1.0) { return z; }
  let farthest = bitcast<f32>(range.x);
  let nearest = bitcast<f32>(NEAREST_BITS_FROM - range.y);
  let margin = (farthest - nearest) * 0.01 + farthest * 1e-4 + 1e-20;
  let far = farthest + margin;
  return (far + z) / (far - max(nearest - margin, 0.0));
}

fn pixelFromNdc(ndc: vec2f) -> vec2f {
  return (ndc * vec2f(0.5, -0.5) + 0.5) * vec2f(view.size);
}

// The columns of a transform's linear part.
fn axesOf(rows: mat3x4f) -> mat3x3f {
  return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

// The inverse transposed, times the determinant: what normals are transformed by.
fn cofactors(m: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}
