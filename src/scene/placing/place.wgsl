// Writes the transforms of a run of instances. The other words of their records are the CPU's, and stay.

@compute @workgroup_size(PLACE_GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= job.count) { return; }
  var matrix = transforms[thread.x];
  // A matrix that is not finite becomes zeros, which hide the instance.
  let total = dot(abs(matrix[0].xyz) + abs(matrix[1].xyz) + abs(matrix[2].xyz) + abs(matrix[3].xyz), vec3f(1.0));
  let isFinite = (bitcast<u32>(total) & 0x7f800000u) != 0x7f800000u;
  for (var column = 0u; column < 4u; column++) {
    let at = (job.firstRecord + thread.x) * 4u + column;
    instances[at] = vec4u(select(vec3u(0u), bitcast<vec3u>(matrix[column].xyz), isFinite), instances[at].w);
  }
}
