// A stride of 0 marks an attribute that is not given.
fn vertexAt(index: u32, instance: u32) -> Vertex {
  let at = job.offsets + job.strides * index;
  var vertex = Vertex(vec3f(positions[at.x], positions[at.x + 1u], positions[at.x + 2u]), vec3f(), vec2f(), vec4f(1.0));
  if (job.strides.y > 0u) { vertex.normal = vec3f(normals[at.y], normals[at.y + 1u], normals[at.y + 2u]); }
  if (job.strides.z > 0u) { vertex.uv = vec2f(uv0[at.z], uv0[at.z + 1u]); }
  if (job.strides.w > 0u) { vertex.color = vec4f(colors[at.w], colors[at.w + 1u], colors[at.w + 2u], colors[at.w + 3u]); }
  return vertex;
}
