// A vertex's attributes besides its position, in the mesh's own space. geometry/layout.ts has the format.

fn hasAttribute(triangle: Triangle, flag: u32) -> bool {
  return (triangle.cluster.attributes & flag) != 0u;
}

// The word address of an attribute's stream, which follows the triangles and the streams before it.
fn streamAt(triangle: Triangle, flag: u32) -> u32 {
  let cluster = triangle.cluster;
  let before = (vec3u(cluster.attributes & (flag - 1u)) & vec3u(HAS_UV0, HAS_UV1, HAS_COLOR)) != vec3u(0u);
  let words = dot(vec3u(before), vec3u(WORDS_OF_UV0, WORDS_OF_UV1, WORDS_OF_COLOR));
  return (triangle.data + cluster.vertexCount) * 4u + cluster.triangleCount + words * cluster.vertexCount;
}

fn unpackOctahedral(packed: u32) -> vec3f {
  let xy = unpack2x16snorm(packed);
  let z = 1.0 - abs(xy.x) - abs(xy.y);
  return normalize(vec3f(xy + select(vec2f(-1.0), vec2f(1.0), xy < vec2f(0.0)) * max(-z, 0.0), z));
}

fn vertexNormal(triangle: Triangle, vertex: u32) -> vec3f {
  return unpackOctahedral(geometry[triangle.data + vertex].w);
}

fn vertexUv(triangle: Triangle, vertex: u32, uvSet: u32) -> vec2f {
  let flag = HAS_UV0 << uvSet;
  if (!hasAttribute(triangle, flag)) { return vec2f(0.0); }
  let at = streamAt(triangle, flag) + vertex * WORDS_OF_UV0;
  return bitcast<vec2f>(vec2u(geometryWord(at), geometryWord(at + 1u)));
}

fn vertexColor(triangle: Triangle, vertex: u32) -> vec4f {
  if (!hasAttribute(triangle, HAS_COLOR)) { return vec4f(1.0); }
  let at = streamAt(triangle, HAS_COLOR) + vertex * WORDS_OF_COLOR;
  return vec4f(unpack2x16unorm(geometryWord(at)), unpack2x16unorm(geometryWord(at + 1u)));
}

fn vertexTangent(triangle: Triangle, vertex: u32) -> vec4f {
  let packed = geometryWord(streamAt(triangle, HAS_TANGENT) + vertex * WORDS_OF_TANGENT);
  return vec4f(unpackOctahedral(packed), 1.0 - 2.0 * f32(packed & 1u));
}

fn cornerUvs(triangle: Triangle, uvSet: u32) -> mat3x2f {
  let v = triangle.corners;
  return mat3x2f(vertexUv(triangle, v.x, uvSet), vertexUv(triangle, v.y, uvSet), vertexUv(triangle, v.z, uvSet));
}

fn cornerColors(triangle: Triangle) -> mat3x4f {
  let v = triangle.corners;
  return mat3x4f(vertexColor(triangle, v.x), vertexColor(triangle, v.y), vertexColor(triangle, v.z));
}
