fn vertexAt(index: u32, instance: u32) -> Vertex {
  $vertex = Vertex(vec3f(), vec3f(), vec2f(), vec4f(1.0));
  $time = job.time;
  $params = loadParams(job.params);
  $generate(index, instance);
  return $vertex;
}
