// What the section planes leave of a box.
const KEEPS_NONE = 0u;
const KEEPS_SOME = 1u;
const KEEPS_ALL = 2u;

fn keptOf(box: Box) -> u32 {
  if (!WITH_SECTIONS) { return KEEPS_ALL; }
  let center = vec4f(vec4f(box.center, 1.0) * box.relativeFromLocal, 1.0);
  let farthest = length(center.xyz) + length(extentAfter(box.relativeFromLocal, box.extent));
  let slack = cutDepthAt(select(1.0, farthest, view.perspective == 1.0)) * (2.0 + select(0.0, 4.0 * view.widest, (box.state & IS_WIDENED) != 0u));
  var kept = KEEPS_ALL;
  for (var left = view.cutting; left != 0u; left &= left - 1u) {
    let plane = sectionPlane(firstTrailingBit(left));
    let reach = dot(abs(plane.xyz * axesOf(box.relativeFromLocal)), box.extent) + slack;
    kept = min(kept, u32(dot(plane, center) > -reach) + u32(dot(plane, center) > reach));
  }
  return kept;
}
