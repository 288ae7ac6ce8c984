// A map with its eye at a point, which looks `forward` and sees `reach` to each side. Its z is for the caller to fill.
fn aimMap(eye: vec3f, forward: vec3f, reach: f32, perspective: f32) -> ShadowMap {
  var map = ShadowMap();
  let axes = axesAround(forward);
  let cells = round((view.eyeOffset + eye) / f32(WORLD_CELL_SIZE));
  map.eyeCell = view.eyeCell + vec3i(cells);
  map.eyeOffset = view.eyeOffset + eye - cells * f32(WORLD_CELL_SIZE);
  map.clipFromRelative = transpose(mat4x4f(vec4f(axes[0] / reach, 0.0), vec4f(axes[1] / reach, 0.0), vec4f(0.0), vec4f(forward * perspective, 1.0 - perspective)));
  map.forward = forward;
  map.perspective = perspective;
  map.reach = reach;
  map.lodScale = job.lodError * 2.0 * reach / f32(job.side);
  map.depthScale = 1.0;
  map.isDue = 1u;
  return map;
}
