// How an object's state changes its surface.

// Neither a light nor a dark background hides it.
const GHOST_COLOR = vec3f(0.2, 0.28, 0.42);
// Seen face on, and edge on.
const GHOST_ALPHAS = vec2f(0.07, 0.4);
const SELECTION_TINT = 0.55;

// What this pixel leaves in `marks`.
var<private> mark: u32;

fn markNormal(normal: vec3f) {
  mark |= MARK_HAS_EDGES | pack4x8snorm(vec4f(foldNormal(normal), 0.0, 0.0));
}

fn withState(given: Surface, record: u32) -> Surface {
  let marks = marksOf(record);
  var surface = given;
  surface.alpha *= marks.opacity;
  if (hasMark(marks, MARK_XRAY)) {
    let grazing = 1.0 - abs(dot(surface.normal, towardsEye(surface.position)));
    surface.alpha *= mix(GHOST_ALPHAS.x, GHOST_ALPHAS.y, grazing * grazing * grazing);
    surface.baseColor = GHOST_COLOR;
    surface.unlit = true;
  }
  if (hasMark(marks, MARK_COLORED)) { surface.baseColor = marks.color; }
  if (hasMark(marks, MARK_SELECTED)) {
    surface.baseColor = mix(surface.baseColor, view.selectionColor, SELECTION_TINT);
    mark |= MARK_IS_SELECTED;
  }
  return surface;
}
