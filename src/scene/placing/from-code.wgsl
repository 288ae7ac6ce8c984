// `matrix` comes after the three parts.
struct Placement { position: vec3f, rotation: vec4f, scale: vec3f, matrix: mat4x4f, color: vec3f, visible: bool }

@compute @workgroup_size(PLACE_GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= job.records) { return; }
  let index = job.firstIndex + thread.x;
  let identity = mat4x4f(IDENTITY_ROWS[0], IDENTITY_ROWS[1], IDENTITY_ROWS[2], vec4f(0, 0, 0, 1));
  $instance = Placement(vec3f(0.0), vec4f(0, 0, 0, 1), vec3f(1.0), identity, vec3f(1.0), index < job.count);
  $time = job.time;
  $deltaTime = job.deltaTime;
  $count = min(job.count, job.capacity);
  $params = loadParams(job.params);
  if (HAS_STATE && job.firstState != 0u) { $state = loadState(job.firstState); } else if (HAS_STATE) { $state = states[index]; }
  if (index < job.count) { $place(index); }
  if (HAS_STATE) { states[index] = $state; }

  let outer = transpose($instance.matrix);
  let rows = compose(mat3x4f(outer[0], outer[1], outer[2]), rowsFrom($instance.position, $instance.rotation, $instance.scale));
  writeTransform(thread.x, transpose(rows), $instance.visible);
  writeTint(thread.x, $instance.color);
}
