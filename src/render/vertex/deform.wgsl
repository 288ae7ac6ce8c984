// The one vertex function: decode, morph, skin, displace. It runs after culling, for rasterising and shading alike,
// and each of them pays only for the members that it reads.

// In the mesh's own space. Directions can have any length, and what the mesh lacks is zero.
struct Shaped { position: vec3f, normal: vec3f, tangent: vec4f }

fn morph(triangle: Triangle, index: u32, pose: Pose, given: Shaped) -> Shaped {
  var vertex = given;
  let first = pose.offsets + attributeWord(triangle, HAS_MORPH, BITS_OF_MORPH, index, 0u);
  for (var i = 0u; i < pose.targetCount; i++) {
    let weight = bitcast<f32>(tables[pose.weights + i / 4u][i % 4u]);
    if (weight == 0.0) { continue; }
    let offsets = tables[first + i];
    vertex.position += bitcast<vec3f>(offsets.xyz) * weight;
    vertex.normal += (vec3f((vec3u(offsets.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0) * (weight * 2.0 / 511.0);
  }
  return vertex;
}

fn skin(triangle: Triangle, index: u32, pose: Pose, given: Shaped) -> Shaped {
  var rows = mat3x4f();
  // Influences come in order of weight.
  for (var i = 0u; i < select(4u, 8u, hasAttribute(triangle, HAS_SKIN1)); i++) {
    let influence = attributeWord(triangle, HAS_SKIN0 << (i / 4u), BITS_OF_SKIN0, index, i % 4u);
    if (influence < 0x10000u) { break; }
    rows += loadJoint(pose.joints + (influence & 0xffffu) * QUADS_OF_JOINT).rows * unpack2x16unorm(influence).y;
  }
  let linear = axesOf(rows);
  let handedness = select(1.0, -1.0, determinant(linear) < 0.0);
  return Shaped(
    vec4f(given.position, 1.0) * rows,
    cofactors(linear) * given.normal * handedness,
    vec4f(linear * given.tangent.xyz, given.tangent.w * handedness),
  );
}

fn storedFaceNormal(triangle: Triangle) -> vec3f {
  let first = storedPosition(triangle, triangle.corners.x);
  let normal = cross(storedPosition(triangle, triangle.corners.y) - first, storedPosition(triangle, triangle.corners.z) - first);
  return directionOf(normal) * mirrorSign(triangle);
}

fn shapeVertex(triangle: Triangle, index: u32) -> Shaped {
  var vertex = Shaped(storedPosition(triangle, index), vec3f(), vec4f());
  if (hasAttribute(triangle, HAS_NORMAL)) { vertex.normal = vertexNormal(triangle, index); }
  if (hasAttribute(triangle, HAS_TANGENT)) { vertex.tangent = vertexTangent(triangle, index); }
  if (isDeformed(triangle.object)) {
    let pose = loadPose(triangle.object.geometry + QUADS_OF_MESH);
    if (hasAttribute(triangle, HAS_MORPH)) { vertex = morph(triangle, index, pose, vertex); }
    if (hasAttribute(triangle, HAS_SKIN0) && pose.joints != 0u) { vertex = skin(triangle, index, pose, vertex); }
  }
  if (WITH_DISPLACEMENT && hasState(triangle, IS_DISPLACED)) {
    var given = Vertex(vertex.position, directionOf(vertex.normal), vertexUv(triangle, index, 0u), vertexColor(triangle, index));
    if (!hasAttribute(triangle, HAS_NORMAL) && !isWidened(triangle)) { given.normal = storedFaceNormal(triangle); }
    let moved = displace(triangle.object, given);
    // Culling counts on the bound, so it is enforced.
    let offset = moved.position - given.position;
    let share = min(displacementBound(triangle.object) / max(length(offset), 1e-30), 1.0);
    if (isFinite(length(offset))) { vertex.position += offset * share; }
    if (any(moved.normal != given.normal)) { vertex.normal = moved.normal; }
  }
  return vertex;
}

fn localCorners(triangle: Triangle) -> mat3x3f {
  let v = triangle.corners;
  return mat3x3f(shapeVertex(triangle, v.x).position, shapeVertex(triangle, v.y).position, shapeVertex(triangle, v.z).position);
}
