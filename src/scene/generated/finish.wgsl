// Gives the mesh the box that its clusters came to, and clears that for the next frame.
@compute @workgroup_size(1)
fn main() {
  let along = fromSortable(vec3u(meshReaches[0], meshReaches[1], meshReaches[2]));
  let against = fromSortable(vec3u(meshReaches[3], meshReaches[4], meshReaches[5]));
  var mesh = loadMesh(job.mesh);
  mesh.center = (along - against) * 0.5;
  mesh.extent = (along + against) * 0.5 + (abs(along) + abs(against)) * 1e-6;
  mesh.radius = select(length(mesh.extent), -1.0, meshReaches[0] == 0u);
  storeMesh(job.mesh, mesh);
  for (var i = 0u; i < 6u; i++) { meshReaches[i] = 0u; }
}
