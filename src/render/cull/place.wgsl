// Where instances and their cells are. A cell is a run of instances with a box around it, and a workgroup takes one.

struct Placed { box: Box, mesh: Mesh, instance: Instance, displacement: f32 }

// A scale of zero is how files, and sources of instances, hide things.
fn isCollapsed(rows: mat3x4f) -> bool {
  return all(abs(rows[0].xyz) + abs(rows[1].xyz) + abs(rows[2].xyz) == vec3f(0.0));
}

// Where an instance is, relative to the eye.
fn place(instance: Instance) -> Placed {
  let mesh = loadMesh(instance.mesh);
  let material = loadMaterial(instance.material);
  var rows = transpose(mat4x3f(instance.xAxis, instance.yAxis, instance.zAxis, instance.translation));
  if (WITH_POSES && (mesh.state & IS_POSED) != 0u) { rows = compose(rows, loadPose(instance.mesh + QUADS_OF_MESH).rows); }
  rows = relativeFromAnchored(instance.anchor, rows);
  // Either side of a surface stops light.
  let state = (mesh.state | material.state | (view.isShadow * IS_TWO_SIDED)) & ~select(0u, IS_WIDENED, isCollapsed(rows));
  let bound = material.displacementBound;
  return Placed(Box(rows, mesh.center, mesh.extent + bound, (mesh.radius + bound) * greatestScale(rows), state), mesh, instance, bound);
}

fn boxOfCell(cell: InstanceCell) -> Box {
  let corner = relativeCorner(cell.worldCell);
  let rows = mat3x4f(vec4f(1, 0, 0, corner.x), vec4f(0, 1, 0, corner.y), vec4f(0, 0, 1, corner.z));
  return Box(rows, cell.center, cell.extent + length(corner) * 1e-6, 0.0, IS_WIDENED);
}
