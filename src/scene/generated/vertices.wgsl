// Stores every vertex of a mesh that the GPU makes. The shader that includes it defines `vertexAt`.

// geometry/quantize.ts has the same for the CPU. A bit above the 24 says that there is a normal.
fn packNormal(normal: vec3f) -> u32 {
  let sum = dot(abs(normal), vec3f(1.0));
  if (sum == 0.0 || !isFinite(sum)) { return 0u; }
  var xy = normal.xy / sum;
  if (normal.z < 0.0) { xy = (1.0 - abs(xy.yx)) * select(vec2f(1.0), vec2f(-1.0), xy < vec2f(0.0)); }
  let steps = vec2u(round((xy + 1.0) * 2047.0));
  return steps.x | (steps.y << 12u) | (1u << 24u);
}

@compute @workgroup_size(GENERATE_GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let at = groupIndex(group) * GENERATE_GROUP_SIZE + lane;
  let index = at % job.vertexCount;
  if (at >= job.vertexCount * job.instanceCount || (job.indexBytes == 0u && index >= job.count)) { return; }
  let vertex = vertexAt(index, at / job.vertexCount);
  let color = vec2u(pack2x16unorm(vertex.color.rg), pack2x16unorm(vertex.color.ba));
  storeRawVertex(job.vertices + at * QUADS_OF_RAW_VERTEX, RawVertex(vertex.position, packNormal(vertex.normal), bitcast<vec2u>(vertex.uv), color));
}
