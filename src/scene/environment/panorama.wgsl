const PI = 3.14159265;
// Level i of n in the cube is for the roughness (i / n) to this power. The last is also the diffuse light.
const ROUGHNESS_CURVE = 1.4;

fn panoramaUv(direction: vec3f) -> vec2f {
  // WGSL does not define the angle of a point on an axis.
  let around = atan2(direction.z, select(direction.x, 1e-9, abs(direction.x) < 1e-9));
  return vec2f(0.5 + around / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// Two unit vectors square to a third and to each other: to its right, and above it.
fn axesAround(forward: vec3f) -> mat2x3f {
  let right = normalize(cross(forward, select(vec3f(0, 1, 0), vec3f(0, 0, -1), abs(forward.y) > 0.999)));
  return mat2x3f(right, cross(right, forward));
}
