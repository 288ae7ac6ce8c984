// An instance's word in the lists. Its low bits hold, for each coarsening, the first and last level that it can use.
const IN_VIEW = 1u << 30u;
const DRAWN = 1u << 31u;
const LEVEL_SHIFTS = vec3u(0u, 2u * LEVEL_BITS, 4u * LEVEL_BITS);

// The first of the clusters that an instance can use, and the one past the last.
fn clusterRange(mesh: Mesh, word: u32, option: u32) -> vec2u {
  if (option == ROOTS_ONLY) { return vec2u(0u, 1u); }
  let levels = (vec2u(word >> LEVEL_SHIFTS[option]) >> vec2u(0u, LEVEL_BITS)) % (1u << LEVEL_BITS);
  return vec2u(loadLevel(mesh.levels + levels.x).firstCluster, loadLevel(mesh.levels + levels.y).endCluster);
}
