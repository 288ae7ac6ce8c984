// Finds the lights of each tile. A workgroup takes a tile, and tests each light's sphere against the stretch of the
// tile's ray that its pixels lie along. For the transparent layers it runs again, with all that is in front of them.

var<workgroup> range: array<atomic<u32>, 2>;
var<workgroup> summary: array<atomic<u32>, MAX_LIGHTS / 1024u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
  var own = vec2u(0u);
  for (var i = lane; i < LIGHT_TILE * LIGHT_TILE; i += GROUP_SIZE) {
    let distance = min(distanceOfPixel(min(tile.xy * LIGHT_TILE + vec2u(i % LIGHT_TILE, i / LIGHT_TILE), view.size - 1u)), 1e15);
    if (isStage(STAGE_AGAIN) || distance < 1e15) { own = max(own, vec2u(bitcast<u32>(distance), ~bitcast<u32>(distance))); }
  }
  atomicMax(&range[0], own.x);
  atomicMax(&range[1], own.y);
  workgroupBarrier();

  let farthest = bitcast<f32>(atomicLoad(&range[0]));
  let nearest = select(bitcast<f32>(~atomicLoad(&range[1])), 0.0, isStage(STAGE_AGAIN));
  let center = (vec2f(tile.xy) + 0.5) * f32(LIGHT_TILE);
  let start = pointAt(center, 0.0);
  let ray = select(view.forward, pointAt(center, 1.0) - start, view.perspective == 1.0);
  let bin = binAt(tile.xy);
  for (var word = lane; word < lightWords() && farthest > 0.0; word += GROUP_SIZE) {
    var bits = 0u;
    for (var index = word * 32u; index < min(word * 32u + 32u, view.lightCount); index++) {
      let light = loadLight(index * QUADS_OF_LIGHT);
      let offset = light.position - start;
      let along = clamp(dot(offset, ray) / dot(ray, ray), nearest, farthest);
      let width = pixelSizeAt(clamp(dot(offset, view.forward) + light.range, 0.0, farthest)) * f32(LIGHT_TILE) * 0.75;
      bits |= u32(light.range > 0.0 && distance(offset, ray * along) < light.range + width) << (index % 32u);
    }
    lists[bin + summaryWords() + word] = bits;
    if (bits != 0u) { atomicOr(&summary[word / 32u], 1u << (word % 32u)); }
  }
  workgroupBarrier();
  if (lane < summaryWords()) { lists[bin + lane] = atomicLoad(&summary[lane]); }
}
