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
  // It counts only in a transparent material.
  alpha: f32,
}

// What lighting needs to know of a surface's shape, besides its normal.
struct Facet {
  // The triangle's own, on the side that is seen.
  normal: vec3f,
  // To the smooth surface that the vertices' normals stand for, so that shadows do not show its facets (Hanika, 2021).
  bulge: vec3f,
  coatNormal: vec3f,
  // The direction in which it is brushed.
  grain: vec3f,
  isBack: bool,
}

var<private> facet: Facet;

fn shaderOf(id: u32) -> u32 {
  return loadMaterial(objectOfSlot(id >> TRIANGLE_BITS).material).shader;
}

// In the mesh's space. Normals that a box shares around its corners stand for no curve, and count little.
fn bulgeOf(local: mat3x3f, normals: mat3x3f, weights: vec3f) -> vec3f {
  var bulge = vec3f(0.0);
  for (var i = 0u; i < 3u; i++) { bulge += normals[i] * weights[i] * max(dot(local[i] - local * weights, normals[i]), 0.0) / max(dot(normals[i], normals[i]), 1e-20); }
  return bulge * smoothstep(0.5, 0.8, min(dot(normals[0], normals[1]), dot(normals[0], normals[2])));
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

  let tint = tintOf(triangle.object.state);
  let color = material.baseColor * (cornerColors(triangle) * weights.at);
  let normals = mat3x3f(a.normal, b.normal, c.normal);
  let normal = frontNormal(triangle, normals * weights.at, edges);
  var surface = Surface(
    vec4f(local[0], 1.0) * triangle.object.relativeFromLocal + edges * weights.at.yz,
    normal,
    color.rgb * tint,
    material.emissive * tint,
    material.metallic,
    material.roughness,
    1.0,
    hasState(triangle, IS_UNLIT),
    color.a,
  );
  startFinish(material);
  facet.coatNormal = normal;
  if (isWidened(triangle) && !hasAttribute(triangle, HAS_NORMAL) && !surface.unlit) {
    // glTF asks that lines and points without normals show the sum of their colours, unlit.
    surface.unlit = true;
    surface.baseColor += surface.emissive;
  }

  // A loop, so that the sampling code is compiled once and not for each slot.
  for (var left = select(0u, material.textures, WITH_TEXTURES); left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let slot = loadTextureSlot(material.slots + countOneBits(material.textures ^ left) * QUADS_OF_TEXTURE_SLOT);
    let at = transformUv(slot, interpolateUv(cornerUvs(triangle, slot.uvSet), weights));
    let texel = sampleTexture(slot.texture, at);
    switch (index) {
      case BASE_COLOR_TEXTURE: {
        surface.baseColor *= texel.rgb;
        surface.alpha *= texel.a;
      }
      case EMISSIVE_TEXTURE: { surface.emissive *= texel.rgb; }
      case OCCLUSION_TEXTURE: { surface.occlusion = mix(1.0, texel.r, material.occlusionStrength); }
      case METALLIC_ROUGHNESS_TEXTURE: {
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
      }
      case NORMAL_TEXTURE, CLEARCOAT_NORMAL_TEXTURE: {
        if (!WITH_NORMAL_MAPS) { break; }
        let isCoat = WITH_CLEARCOAT && index == CLEARCOAT_NORMAL_TEXTURE;
        let bump = texel.rgb * 2.0 - 1.0;
        let tilt = tangentFrame(triangle, weights, edges, normal, at) * bump.xy * select(material.normalScale, finish.clearcoatNormalScale, isCoat);
        if (index == NORMAL_TEXTURE) { surface.normal = directionOf(tilt + normal * bump.z); }
        if (isCoat) { facet.coatNormal = directionOf(tilt + normal * bump.z); }
      }
      default: { if (WITH_FINISH) { applyFinishTexture(index, texel); } }
    }
  }
  applyGlossiness(&surface);
  surface.alpha = select(1.0, saturate(surface.alpha), material.alphaMode == ALPHA_BLEND);
  if (WITH_TRANSMISSION) { finish.thickness *= pow(max(abs(determinant(axesOf(triangle.object.relativeFromLocal))), 1e-36), 1.0 / 3.0); }
  if (WITH_ANISOTROPY && finish.anisotropy > 0.0) {
    let frame = tangentFrame(triangle, weights, edges, surface.normal, interpolateUv(cornerUvs(triangle, 0u), weights));
    facet.grain = frame * vec2f(cos(finish.anisotropyRotation), sin(finish.anisotropyRotation));
    // Without tangents or texture coordinates there is no direction to brush in.
    finish.anisotropy *= length(frame[0]);
  }

  let side = select(1.0, -1.0, !weights.frontFacing && hasState(triangle, IS_TWO_SIDED) && !isWidened(triangle));
  facet.isBack = side < 0.0;
  surface.normal *= side;
  facet.coatNormal *= side;
  if (WITH_SUN_SHADOWS || WITH_LAMP_SHADOWS) {
    facet.normal = select(directionOf(cross(edges[0], edges[1])) * side, normal, isWidened(triangle));
    facet.bulge = axesOf(triangle.object.relativeFromLocal) * bulgeOf(local, normals, weights.at) * saturate(side);
  }
  if (!isWidened(triangle)) { markNormal(normal * side); }
  return withState(customise(surface, triangle, weights, local * weights.at, pixel), recordOf(triangle.object.state));
}
