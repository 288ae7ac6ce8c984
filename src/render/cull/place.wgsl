// What counting and culling instances share. A workgroup takes one cell: a run of instances with a box around it.

// An instance's word in the lists. Its low bits hold, for each coarsening, the first and last level that it can use.
const IN_VIEW = 1u << 30u;
const DRAWN = 1u << 31u;
const LEVEL_SHIFTS = vec3u(0u, 2u * LEVEL_BITS, 4u * LEVEL_BITS);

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
  let state = (mesh.state | material.state | view.isShadow * IS_TWO_SIDED) & ~select(0u, IS_WIDENED, isCollapsed(rows));
  let bound = material.displacementBound;
  return Placed(Box(rows, mesh.center, mesh.extent + bound, (mesh.radius + bound) * greatestScale(rows), state), mesh, instance, bound);
}

fn boxOfCell(cell: InstanceCell) -> Box {
  let corner = relativeCorner(cell.worldCell);
  let rows = mat3x4f(vec4f(1, 0, 0, corner.x), vec4f(0, 1, 0, corner.y), vec4f(0, 0, 1, corner.z));
  return Box(rows, cell.center, cell.extent + length(corner) * 1e-6, 0.0, IS_WIDENED);
}

// The first of the clusters that an instance can use, and the one past the last.
fn clusterRange(mesh: Mesh, word: u32, option: u32) -> vec2u {
  if (option == ROOTS_ONLY) { return vec2u(0u, 1u); }
  let levels = (vec2u(word >> LEVEL_SHIFTS[option]) >> vec2u(0u, LEVEL_BITS)) % (1u << LEVEL_BITS);
  return vec2u(loadLevel(mesh.levels + levels.x).firstCluster, loadLevel(mesh.levels + levels.y).endCluster);
}
