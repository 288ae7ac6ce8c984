// Reads packed meshes. geometry/layout.ts has the format.

fn geometryQuad(address: u32) -> vec4u {
  if (WITH_SPILL && address >= view.spillStart) {
    let index = address - view.spillStart;
    return textureLoad(spilledGeometry, vec2u(index % SPILL_ROW_QUADS, index / SPILL_ROW_QUADS), 0);
  }
  return geometry[address];
}

fn geometryWord(wordAddress: u32) -> u32 {
  if (WITH_SPILL) { return geometryQuad(wordAddress >> 2u)[wordAddress & 3u]; }
  return geometry[wordAddress >> 2u][wordAddress & 3u];
}

// The 32 bits from bit `shift` of `low` on.
fn funnel(low: u32, high: u32, shift: u32) -> u32 {
  return (low >> shift) | ((high << 1u) << (31u - shift));
}

// The 32 bits that start `bit` bits after a word.
fn geometryBits(wordAddress: u32, bit: u32) -> u32 {
  let at = wordAddress + (bit >> 5u);
  return funnel(geometryWord(at), geometryWord(at + 1u), bit & 31u);
}

fn clusterOf(object: Object, index: u32) -> Cluster {
  return loadCluster(geometryOf(object) + QUADS_OF_DIRECTORY + index * QUADS_OF_CLUSTER);
}

fn vertexCount(cluster: Cluster) -> u32 { return cluster.counts & 255u; }
fn triangleCount(cluster: Cluster) -> u32 { return (cluster.counts >> 8u) & 255u; }
fn indexBits(cluster: Cluster) -> u32 { return (cluster.counts >> 16u) & 255u; }
fn levelOf(cluster: Cluster) -> u32 { return cluster.counts >> 24u; }
fn isRaw(cluster: Cluster) -> bool { return WITH_RAW && levelOf(cluster) == RAW_LEVEL; }
fn positionBits(cluster: Cluster) -> vec3u { return (vec3u(cluster.widths) >> vec3u(0u, 8u, 16u)) & vec3u(255u); }
fn attributesOf(cluster: Cluster) -> u32 { return cluster.widths >> 24u; }
