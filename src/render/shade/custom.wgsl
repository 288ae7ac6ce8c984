// Runs a user's surface function.

struct Fragment {
  // In the world.
  position: vec3f,
  toEye: vec3f,
  // In the mesh's own space.
  localPosition: vec3f,
  uv: vec2f,
  uvDx: vec2f,
  uvDy: vec2f,
  uv1: vec2f,
  // The vertices' colour times the instance's.
  color: vec4f,
  pixel: vec2u,
  instance: u32,
  frontFacing: bool,
}

fn customise(surface: Surface, triangle: Triangle, weights: Weights, local: vec3f, pixel: vec2u) -> Surface {
  let at = interpolateUv(cornerUvs(triangle, 0u), weights);
  $fragment = Fragment(
    worldFromRelative(surface.position),
    towardsEye(surface.position),
    local,
    at.uv,
    at.dx,
    at.dy,
    cornerUvs(triangle, 1u) * weights.at,
    cornerColors(triangle) * weights.at * vec4f(tintOf(triangle.object.state), 1.0),
    pixel,
    indexInSet(triangle.object),
    weights.frontFacing,
  );
  $surface = surface;
  $time = view.time;
  let material = loadMaterial(triangle.object.material);
  $params = load$Params(material.params);
  $shade();
  var result = $surface;
  result.position = surface.position;
  result.normal = directionOf(result.normal);
  result.metallic = saturate(result.metallic);
  result.roughness = saturate(result.roughness);
  result.alpha = select(1.0, saturate(result.alpha), material.alphaMode == ALPHA_BLEND);
  return result;
}
