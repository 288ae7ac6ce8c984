// A vertex's attributes besides its position, in the mesh's own space. geometry/layout.ts has the format.

fn hasAttribute(triangle: Triangle, flag: u32) -> bool {
  return (attributesOf(triangle.cluster) & flag) != 0u;
}

// The bit at which a vertex's attribute starts. Its stream follows the positions and the streams before it.
fn attributeAt(cluster: Cluster, flag: u32, bits: u32, vertex: u32) -> u32 {
  if (isRaw(cluster)) { return (vertex + select(select(RAW_COLOR, RAW_UV, flag == HAS_UV0), RAW_NORMAL, flag == HAS_NORMAL)) * 32u; }
  let before = vec4u(attributesOf(cluster) & (flag - 1u));
  var skipped = dot(min(before & vec4u(HAS_NORMAL, HAS_TANGENT, HAS_UV0, HAS_UV1), vec4u(1u)), vec4u(BITS_OF_NORMAL, BITS_OF_TANGENT, BITS_OF_UV0, BITS_OF_UV1));
  skipped += dot(min(before.xyz & vec3u(HAS_COLOR, HAS_SKIN0, HAS_SKIN1), vec3u(1u)), vec3u(BITS_OF_COLOR, BITS_OF_SKIN0, BITS_OF_SKIN1));
  return positionAt(cluster, vertexCount(cluster)) + skipped * vertexCount(cluster) + vertex * bits;
}

fn attributeWord(triangle: Triangle, flag: u32, bits: u32, vertex: u32, word: u32) -> u32 {
  return geometryBits(triangle.data + word, attributeAt(triangle.cluster, flag, bits, vertex));
}

fn readPair(triangle: Triangle, flag: u32, vertex: u32) -> vec2u {
  return vec2u(attributeWord(triangle, flag, 64u, vertex, 0u), attributeWord(triangle, flag, 64u, vertex, 1u));
}

fn unpackOctahedral(packed: u32) -> vec3f {
  return unfoldNormal(vec2f(vec2i((vec2u(packed) >> vec2u(0u, 12u)) & vec2u(4095u)) - 2047) / 2047.0);
}

fn vertexNormal(triangle: Triangle, vertex: u32) -> vec3f {
  return unpackOctahedral(attributeWord(triangle, HAS_NORMAL, BITS_OF_NORMAL, vertex, 0u));
}

fn vertexTangent(triangle: Triangle, vertex: u32) -> vec4f {
  let packed = attributeWord(triangle, HAS_TANGENT, BITS_OF_TANGENT, vertex, 0u);
  return vec4f(unpackOctahedral(packed), 1.0 - 2.0 * f32((packed >> 24u) & 1u));
}

fn vertexUv(triangle: Triangle, vertex: u32, uvSet: u32) -> vec2f {
  if (!hasAttribute(triangle, HAS_UV0 << uvSet)) { return vec2f(0.0); }
  return bitcast<vec2f>(readPair(triangle, HAS_UV0 << uvSet, vertex));
}

fn vertexColor(triangle: Triangle, vertex: u32) -> vec4f {
  if (!hasAttribute(triangle, HAS_COLOR)) { return vec4f(1.0); }
  let packed = readPair(triangle, HAS_COLOR, vertex);
  return vec4f(unpack2x16unorm(packed.x), unpack2x16unorm(packed.y));
}

fn cornerUvs(triangle: Triangle, uvSet: u32) -> mat3x2f {
  let v = triangle.corners;
  return mat3x2f(vertexUv(triangle, v.x, uvSet), vertexUv(triangle, v.y, uvSet), vertexUv(triangle, v.z, uvSet));
}

fn cornerColors(triangle: Triangle) -> mat3x4f {
  let v = triangle.corners;
  return mat3x4f(vertexColor(triangle, v.x), vertexColor(triangle, v.y), vertexColor(triangle, v.z));
}
