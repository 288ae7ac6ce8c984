// What users' code can call.

// A texture in `params`, at full size. Colour textures give linear values.
fn sample(texture: TextureId, uv: vec2f) -> vec4f {
  return sampleGrad(texture, uv, vec2f(0.0), vec2f(0.0));
}

// `dx` and `dy` are how `uv` changes from one pixel to the next, and choose the mip level.
fn sampleGrad(texture: TextureId, uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
  return sampleTexture(texture, Coordinates(uv, dx, dy));
}

// A quaternion.
fn axisAngle(axis: vec3f, radians: f32) -> vec4f {
  return vec4f(directionOf(axis) * sin(radians * 0.5), cos(radians * 0.5));
}

// Four numbers from 0 to 1 that depend on `seed` alone (Jarzynski and Olano's pcg4d, 2020).
fn random(seed: u32) -> vec4f {
  var v = vec4u(seed, 1u, 2u, 3u) * 1664525u + 1013904223u;
  for (var round = 0u; round < 2u; round++) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    v ^= v >> vec4u(16u);
  }
  return vec4f(v >> vec4u(8u)) * 0x1p-24f;
}
