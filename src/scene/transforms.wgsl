// Affine transforms are kept as their three rows, so that a point is `vec4f(p, 1) * rows`.

const IDENTITY_ROWS = mat3x4f(vec4f(1, 0, 0, 0), vec4f(0, 1, 0, 0), vec4f(0, 0, 1, 0));

// The columns of a transform's linear part.
fn axesOf(rows: mat3x4f) -> mat3x3f {
  return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

// The inverse transposed, times the determinant: what normals are transformed by.
fn cofactors(m: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// `inner` first.
fn compose(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
  return mat4x4f(inner[0], inner[1], inner[2], vec4f(0, 0, 0, 1)) * outer;
}

// Scales, then turns by a quaternion of any length, then moves.
fn rowsFrom(position: vec3f, rotation: vec4f, scale: vec3f) -> mat3x4f {
  let q = normalize(rotation);
  let skew = mat3x3f(0.0, q.z, -q.y, -q.z, 0.0, q.x, q.y, -q.x, 0.0);
  let turn = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1) + (skew * q.w + skew * skew) * 2.0;
  return transpose(mat4x3f(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z, position));
}

// Half the size of the upright box around a box that is transformed.
fn extentAfter(rows: mat3x4f, extent: vec3f) -> vec3f {
  return vec4f(extent, 0.0) * mat3x4f(abs(rows[0]), abs(rows[1]), abs(rows[2]));
}

// At least the most that a transform stretches anything, and exactly that unless it shears.
fn greatestScale(rows: mat3x4f) -> f32 {
  let products = transpose(axesOf(rows)) * axesOf(rows);
  let sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
  return sqrt(max(max(sums.x, sums.y), max(sums.z, 1e-36)));
}

// By its bits, since a compiler may assume that every float is.
fn isFinite(value: f32) -> bool {
  return (bitcast<u32>(value) & 0x7f800000u) != 0x7f800000u;
}

fn peakOf(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

// Safe for a vector of any length, zero too.
fn directionOf(vector: vec3f) -> vec3f {
  let longest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return select(vec3f(0.0, 1.0, 0.0), normalize(vector / longest), longest > 0.0);
}

// To a point of the unfolded octahedron, which is from -1 to 1 each way.
fn foldNormal(normal: vec3f) -> vec2f {
  let onFace = normal / dot(abs(normal), vec3f(1.0));
  return select(onFace.xy, (1.0 - abs(onFace.yx)) * select(vec2f(1.0), vec2f(-1.0), onFace.xy < vec2f(0.0)), onFace.z < 0.0);
}

fn unfoldNormal(xy: vec2f) -> vec3f {
  let z = 1.0 - abs(xy.x) - abs(xy.y);
  return normalize(vec3f(xy + select(vec2f(-1.0), vec2f(1.0), xy < vec2f(0.0)) * max(-z, 0.0), z));
}
