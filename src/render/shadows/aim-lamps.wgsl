// Aims the maps of each light that has a shadow: one down a narrow spot's cone, or else the six faces of a cube.

const LAMP_NEAR = 1e-4;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= view.lightCount) { return; }
  let lamp = loadLight(thread.x * QUADS_OF_LIGHT);
  // A range of 0 can come from the exposure, which changes without the maps being drawn again.
  if (lamp.range < 0.0 || lamp.firstFace == NO_FACE) { return; }
  // The filter reads past a face's edge.
  let margin = 1.0 + 12.0 / f32(job.side);
  for (var face = 0u; face < select(6u, 1u, hasOneFace(lamp)); face++) {
    var forward = vec3f(vec3u(0u, 1u, 2u) == vec3u(face / 2u)) * select(1.0, -1.0, face % 2u == 1u);
    var reach = margin;
    if (hasOneFace(lamp)) {
      forward = lamp.direction;
      reach *= max(sqrt(1.0 - lamp.cosOuter * lamp.cosOuter) / lamp.cosOuter, 1e-3);
    }
    var map = aimMap(lamp.position, forward, reach, 1.0);
    map.clipFromRelative[3].z = LAMP_NEAR;
    nextMaps[lamp.firstFace + face] = map;
  }
}
