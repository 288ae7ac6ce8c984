// Finds how open the whole view is, from a grid of its gathered records, and keeps that after the last of them.

const GRID = 32u;
const STEPS = 1024.0;

var<workgroup> sums: array<atomic<u32>, 2>;

@compute @workgroup_size(GRID)
fn main(@builtin(local_invocation_index) column: u32) {
  for (var row = 0u; row < GRID; row++) {
    let light = gatheredAt((vec2u(column, row) * 2u + 1u) * gatherSize() / (2u * GRID)).diffuse;
    if (light.y == 0.0) { continue; }
    atomicAdd(&sums[0], u32(light.x / light.y * STEPS));
    atomicAdd(&sums[1], u32(STEPS));
  }
  workgroupBarrier();
  if (column == 0u) { gathered[gatherSize().x * gatherSize().y].x = bitcast<u32>(f32(atomicLoad(&sums[0]) + 1u) / f32(atomicLoad(&sums[1]) + 1u)); }
}
