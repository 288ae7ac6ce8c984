// Rebuilds what is at a pixel from the id of its triangle: glTF's metallic-roughness material.

struct Surface {
  position: vec3f,
  normal: vec3f,
  baseColor: vec3f,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  occlusion: f32,
  unlit: bool,
}

// `edges` are the triangle's two from its first corner, relative to the eye.
fn frontNormal(triangle: Triangle, normal: vec3f, edges: mat2x3f) -> vec3f {
  if (all(normal == vec3f(0.0))) { return directionOf(cross(edges[0], edges[1])); }
  return directionOf(cofactors(axesOf(triangle.object.relativeFromLocal)) * normal) * mirrorSign(triangle);
}

// Tangent and bitangent: the mesh's own, or else the directions of u and of up in the normal map.
fn tangentFrame(triangle: Triangle, weights: Weights, edges: mat2x3f, normal: vec3f, at: Coordinates) -> mat2x3f {
  var tangent: vec3f;
  var handedness: f32;
  if (hasAttribute(triangle, HAS_TANGENT)) {
    let v = triangle.corners;
    let given = mat3x4f(shapeVertex(triangle, v.x).tangent, shapeVertex(triangle, v.y).tangent, shapeVertex(triangle, v.z).tangent) * weights.at;
    tangent = axesOf(triangle.object.relativeFromLocal) * given.xyz;
    handedness = select(1.0, -1.0, given.w < 0.0) * mirrorSign(triangle);
  } else {
    let dx = edges * weights.dx.yz;
    let dy = edges * weights.dy.yz;
    let winding = sign(at.dx.x * at.dy.y - at.dy.x * at.dx.y);
    if (winding == 0.0) { return mat2x3f(); }
    tangent = (dx * at.dy.y - dy * at.dx.y) * winding;
    let up = (dx * at.dy.x - dy * at.dx.x) * winding;
    handedness = select(1.0, -1.0, dot(cross(normal, directionOf(tangent)), up) < 0.0);
  }
  tangent = directionOf(tangent - normal * dot(normal, tangent));
  return mat2x3f(tangent, cross(normal, tangent) * handedness);
}

fn surfaceAt(id: u32, pixel: vec2u) -> Surface {
  let triangle = loadTriangle(id);
  let a = shapeVertex(triangle, triangle.corners.x);
  let b = shapeVertex(triangle, triangle.corners.y);
  let c = shapeVertex(triangle, triangle.corners.z);
  let local = mat3x3f(a.position, b.position, c.position);
  var weights = weightsAt(clipCorners(triangle, local), pixel);
  if (isWidened(triangle)) { weights.at = uncut(triangle, local, weights.at); }
  let edges = axesOf(triangle.object.relativeFromLocal) * mat2x3f(local[1] - local[0], local[2] - local[0]);
  let material = loadMaterial(triangle.object.material);

  let tint = tintOf(triangle.object);
  var surface = Surface(
    vec4f(local[0], 1.0) * triangle.object.relativeFromLocal + edges * weights.at.yz,
    frontNormal(triangle, mat3x3f(a.normal, b.normal, c.normal) * weights.at, edges),
    material.baseColor.rgb * (cornerColors(triangle) * weights.at).rgb * tint,
    material.emissive * tint,
    material.metallic,
    material.roughness,
    1.0,
    hasState(triangle, IS_UNLIT),
  );
  if (isWidened(triangle) && !hasAttribute(triangle, HAS_NORMAL) && !surface.unlit) {
    // glTF asks that lines and points without normals show the sum of their colours, unlit.
    surface.unlit = true;
    surface.baseColor += surface.emissive;
  }

  // A loop, so that the sampling code is compiled once and not five times.
  for (var left = select(0u, material.textures, WITH_TEXTURES); left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let slot = textureSlotOf(triangle.object.material, index);
    let at = transformUv(slot, interpolateUv(cornerUvs(triangle, slot.uvSet), weights));
    let texel = sampleTexture(slot.texture, at).rgb;
    switch (index) {
      case BASE_COLOR_TEXTURE: { surface.baseColor *= texel; }
      case EMISSIVE_TEXTURE: { surface.emissive *= texel; }
      case OCCLUSION_TEXTURE: { surface.occlusion = mix(1.0, texel.r, material.occlusionStrength); }
      case METALLIC_ROUGHNESS_TEXTURE: {
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
      }
      default: {}
      case NORMAL_TEXTURE: {
        if (!WITH_NORMAL_MAPS) { break; }
        let bump = texel * 2.0 - 1.0;
        let frame = tangentFrame(triangle, weights, edges, surface.normal, at);
        surface.normal = directionOf(frame * bump.xy * material.normalScale + surface.normal * bump.z);
      }
    }
  }
  if (!weights.frontFacing && hasState(triangle, IS_TWO_SIDED) && !isWidened(triangle)) { surface.normal *= -1.0; }
  return customise(surface, triangle, weights, local * weights.at, pixel);
}
