// A transform within an anchor, made relative to the eye.
fn relativeFromAnchored(address: u32, given: mat3x4f) -> mat3x4f {
  var anchor = loadAnchor(address);
  var rows = given;
  for (var link = 0u; WITH_POSES && link < MAX_LINKS && anchor.cell.x == i32(LINKED); link++) {
    rows = compose(anchor.cellFromAnchor, rows);
    anchor = loadAnchor(u32(anchor.cell.y));
  }
  let corner = relativeCorner(anchor.cell);
  return compose(anchor.cellFromAnchor + mat3x4f(vec4f(0, 0, 0, corner.x), vec4f(0, 0, 0, corner.y), vec4f(0, 0, 0, corner.z)), rows);
}
