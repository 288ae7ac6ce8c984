@compute @workgroup_size(PLACE_GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= job.records) { return; }
  let matrix = transforms[job.firstMatrix + thread.x];
  writeTransform(thread.x, mat4x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz, matrix[3].xyz), job.firstIndex + thread.x < job.count);
}
