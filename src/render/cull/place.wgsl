struct Placed { box: Box, mesh: Mesh, material: u32 }

fn instanceIndex(group: u32, block: u32, lane: u32) -> u32 {
  return (group * view.blocksPerGroup + block) * GROUP_SIZE + lane;
}

// Where an instance is, relative to the eye. A free record gives a mesh with no clusters.
fn place(index: u32) -> Placed {
  let instance = loadInstance(index * QUADS_OF_INSTANCE);
  if (instance.mesh == 0u) { return Placed(); }
  let anchor = loadAnchor(instance.anchor);
  let mesh = loadMesh(instance.mesh);
  // Cells are subtracted as integers, so that distance from the world's origin costs no precision.
  let cellOrigin = vec3f(anchor.cell - view.eyeCell) * f32(CELL_SIZE) - view.eyeOffset;
  var rows: mat3x4f;
  for (var i = 0u; i < 3u; i++) {
    let row = anchor.cellFromAnchor[i];
    rows[i] = instance.anchorFromLocal * row.xyz + vec4f(0.0, 0.0, 0.0, row.w + cellOrigin[i]);
  }
  let state = mesh.state | loadMaterial(instance.material).state;
  return Placed(Box(rows, mesh.center, mesh.extent, state), mesh, instance.material);
}
