// Makes each light relative to the eye, and gives it a finite range. A free record gets a negative one.

// A light without a range ends where it adds less than this to a white surface, once exposed.
const FAINTEST = 1.0 / 2000.0;
const EVERYWHERE = 1e18;

var<private> quads: array<vec4u, QUADS_OF_LIGHT>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= view.lightCount) { return; }
  var light = loadLight(thread.x * QUADS_OF_LIGHT);
  let rows = relativeFromAnchored(light.anchor, IDENTITY_ROWS);
  let peak = peakOf(light.color);
  light.position = vec4f(light.position, 1.0) * rows;
  light.direction = directionOf(vec4f(light.direction, 0.0) * rows);
  if (light.range == 0.0) { light.range = min(sqrt(peak * view.exposure / (PI * FAINTEST)), EVERYWHERE); }
  if (light.kind == LIGHT_DIRECTIONAL) { light.range = EVERYWHERE; }
  if (light.anchor == 0u) { light.range = -1.0; }
  storeLight(0u, light);
  for (var quad = 0u; quad < QUADS_OF_LIGHT; quad++) { textureStore(nextLights, lightTexel(thread.x * QUADS_OF_LIGHT + quad), quads[quad]); }
}
