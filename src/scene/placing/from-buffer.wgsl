@compute @workgroup_size(PLACE_GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= job.records) { return; }
  let words = transforms[job.firstMatrix + thread.x];
  let columns = mat4x3f(bitcast<vec3f>(words[0].xyz), bitcast<vec3f>(words[1].xyz), bitcast<vec3f>(words[2].xyz), bitcast<vec3f>(words[3].xyz));
  writeTransform(thread.x, columns, job.firstIndex + thread.x < job.count);
  if (job.hasTints != 0u) { instances[(job.firstRecord + thread.x) * 4u + 3u].w = words[3].w; }
}
