// A cap is matte, and a darker shade of its solid, so that it reads as a cut.
const CAP_SHADE = 0.55;

fn capSurface(pixel: vec2u) -> Surface {
  let cap = capAt(pixel);
  let material = loadMaterial(loadInstance(cap.record * QUADS_OF_INSTANCE).material);
  startFinish(Material());
  facet = Facet(cap.normal, vec3f(0.0), cap.normal, vec3f(0.0), false);
  markNormal(cap.normal);
  // Caps that touch have a line between them.
  mark |= (cap.record % ((1u << MARK_KEY_BITS) - 1u) + 1u) << MARK_KEY_SHIFT;
  let color = select(material.baseColor.rgb * tintOfRecord(cap.record), view.capColor.rgb, view.capColor.a > 0.0);
  var surface = withState(Surface(cap.position, cap.normal, color, vec3f(0.0), 0.0, 1.0, 1.0, (material.state & IS_UNLIT) != 0u, 1.0), cap.record);
  surface.baseColor *= select(CAP_SHADE, 1.0, view.capColor.a > 0.0);
  return surface;
}
