// A workgroup turns a run of primitives into one raw cluster, with the box that culls it.

var<workgroup> triangles: atomic<u32>;
var<workgroup> normals: atomic<u32>;

// Which of the `count` indices a primitive takes, and whether there are enough for it. A point or a line is aab.
fn placesOf(i: u32, count: u32) -> vec4u {
  switch (job.topology) {
    case TOPOLOGY_POINTS: { return vec4u(i, i, i, u32(i < count)); }
    case TOPOLOGY_LINES: { return vec4u(i * 2u, i * 2u, i * 2u + 1u, u32(i * 2u + 1u < count)); }
    case TOPOLOGY_LINE_LOOP: { return vec4u(i, i, select(i + 1u, 0u, i + 1u == count), u32(i < count && count > 1u)); }
    case TOPOLOGY_LINE_STRIP: { return vec4u(i, i, i + 1u, u32(i + 1u < count)); }
    case TOPOLOGY_TRIANGLE_STRIP: { return vec4u(i, i + 1u + i % 2u, i + 2u - i % 2u, u32(i + 2u < count)); }
    case TOPOLOGY_TRIANGLE_FAN: { return vec4u(i + 1u, i + 2u, 0u, u32(i + 2u < count)); }
    default: { return vec4u(i * 3u + vec3u(0u, 1u, 2u), u32(i * 3u + 2u < count)); }
  }
}

fn indexAt(place: u32) -> u32 {
  if (job.indexBytes == 0u) { return place; }
  let byte = job.indexOffset + place * job.indexBytes;
  return extractBits(indices[byte / 4u], byte % 4u * 8u, job.indexBytes * 8u);
}

// The addresses of a triangle's vertices. They are zeros if it is past the count, or has a bad index or position.
fn cornersOf(triangle: u32) -> vec3u {
  let perPrimitive = select(1u, 2u, job.topology < TOPOLOGY_TRIANGLES);
  let instance = triangle / perPrimitive / job.primitives;
  var places = placesOf(triangle / perPrimitive % job.primitives, min(job.count, job.capacity));
  if (triangle % perPrimitive == 1u) { places = places.zzxw; }
  let corners = vec3u(indexAt(places.x), indexAt(places.y), indexAt(places.z));
  if (places.w == 0u || instance >= job.instanceCount || any(corners >= vec3u(job.vertexCount))) { return vec3u(0u); }

  let addresses = job.vertices + (instance * job.vertexCount + corners) * QUADS_OF_RAW_VERTEX;
  let a = loadRawVertex(addresses.x);
  let b = loadRawVertex(addresses.y).position;
  let c = loadRawVertex(addresses.z).position;
  if (!isFinite(dot(abs(a.position) + abs(b) + abs(c), vec3f(1.0)))) { return vec3u(0u); }
  widenReaches(min(a.position, min(b, c)), max(a.position, max(b, c)));
  if (a.normal != 0u) { atomicStore(&normals, HAS_NORMAL); }
  return addresses;
}

fn writeHeader(index: u32, data: u32) {
  let lowest = -reachAt(3u);
  let size = reachAt(0u) - lowest;
  var cluster = Cluster();
  cluster.origin = lowest;
  cluster.step = max(max(size.x, size.y), max(size.z, 1e-30)) * 1.00001;
  let shares = vec3u(ceil(size / cluster.step * 1023.0));
  cluster.size = shares.x | (shares.y << 10u) | (shares.z << 20u);
  cluster.radius = length(vec3f(shares)) / 1023.0 * cluster.step * 0.5;
  cluster.dataOffset = data - job.geometry * 4u;
  cluster.counts = (atomicLoad(&triangles) << 8u) | (RAW_LEVEL << 24u);
  cluster.widths = (atomicLoad(&normals) | HAS_UV0 | HAS_COLOR) << 24u;
  cluster.cone = OPEN_CONE;
  storeCluster(job.geometry + QUADS_OF_DIRECTORY + index * QUADS_OF_CLUSTER, cluster);
}

var<workgroup> offsets: array<u32, MAX_CLUSTER_TRIANGLES * 3u>;

@compute @workgroup_size(MAX_CLUSTER_TRIANGLES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const QUADS = MAX_CLUSTER_TRIANGLES * 3u / 4u;
  let index = groupIndex(group);
  if (index >= job.clusters) { return; }
  let data = job.triangles + index * QUADS;
  let corners = cornersOf(index * MAX_CLUSTER_TRIANGLES + lane);
  if (corners.x != 0u) {
    atomicMax(&triangles, lane + 1u);
    for (var corner = 0u; corner < 3u; corner++) { offsets[lane * 3u + corner] = (corners[corner] - data) * 4u; }
  }
  workgroupBarrier();
  if (lane < QUADS) { geometry[data + lane] = vec4u(offsets[lane * 4u], offsets[lane * 4u + 1u], offsets[lane * 4u + 2u], offsets[lane * 4u + 3u]); }
  if (lane < 6u) { atomicMax(&meshReaches[lane], atomicLoad(&reaches[lane])); }
  if (lane == 0u) { writeHeader(index, data * 4u); }
}
