// Where instances and their cells are. A cell is a run of instances with a box around it, and a workgroup takes one.

struct Placed { box: Box, mesh: Mesh, instance: Instance, displacement: f32, isCutAway: bool }

// A scale of zero is how files, and sources of instances, hide things.
fn isCollapsed(rows: mat3x4f) -> bool {
  return all(abs(rows[0].xyz) + abs(rows[1].xyz) + abs(rows[2].xyz) == vec3f(0.0));
}

// Where an instance is, relative to the eye.
fn place(instance: Instance, record: u32) -> Placed {
  let mesh = loadMesh(instance.mesh);
  let material = loadMaterial(instance.material);
  var rows = transpose(mat4x3f(instance.xAxis, instance.yAxis, instance.zAxis, instance.translation));
  if (WITH_POSES && (mesh.state & IS_POSED) != 0u) { rows = compose(rows, loadPose(instance.mesh + QUADS_OF_MESH).rows); }
  rows = relativeFromAnchored(instance.anchor, rows);
  let marks = marksOf(record);
  if (hasMark(marks, MARK_HIDDEN)) { rows = mat3x4f(); }
  var state = (mesh.state | material.state) & ~select(0u, IS_WIDENED, isCollapsed(rows));
  if (marks.opacity < 1.0 || hasMark(marks, MARK_XRAY)) { state |= IS_SEE_THROUGH | select(0u, IS_XRAYED, hasMark(marks, MARK_XRAY)); }
  // Either side of a surface stops light, and tells where a solid ends.
  if (view.isShadow != 0u || isCapping()) { state |= IS_TWO_SIDED; }
  let bound = material.displacementBound;
  var box = Box(rows, mesh.center, mesh.extent + bound, (mesh.radius + bound) * greatestScale(rows), state);
  // Only the rasterisers' masked paths look at sections.
  let kept = keptOf(box);
  if (kept == KEEPS_SOME && (state & (IS_CLOSED | IS_MASKED)) == IS_CLOSED) { box.state |= IS_CAPPED; }
  if (kept != KEEPS_ALL) { box.state |= IS_MASKED; }
  return Placed(box, mesh, instance, bound, kept == KEEPS_NONE);
}

fn boxOfCell(cell: InstanceCell) -> Box {
  let corner = relativeCorner(cell.worldCell);
  let rows = mat3x4f(vec4f(1, 0, 0, corner.x), vec4f(0, 1, 0, corner.y), vec4f(0, 0, 1, corner.z));
  return Box(rows, cell.center, cell.extent + length(corner) * 1e-6, 0.0, IS_WIDENED);
}
