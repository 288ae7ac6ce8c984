// From an id to a triangle and its corners. Both rasterisers and shading go through here, so they see the same.

struct Triangle {
  // False for an id past its cluster's last triangle.
  exists: bool,
  object: Object,
  cluster: Cluster,
  // Its index in the cluster.
  index: u32,
  // The address of the cluster's vertices.
  data: u32,
  // Its vertices in the cluster, counter-clockwise from the front even when the object is mirrored.
  corners: vec3u,
}

fn geometryWord(wordAddress: u32) -> u32 {
  return geometry[wordAddress >> 2u][wordAddress & 3u];
}

fn hasState(triangle: Triangle, flag: u32) -> bool {
  return (triangle.object.state & flag) != 0u;
}

fn isWidened(triangle: Triangle) -> bool {
  return WITH_WIDENING && hasState(triangle, IS_WIDENED);
}

fn loadTriangle(id: u32) -> Triangle {
  let slot = id >> TRIANGLE_BITS;
  let object = objects[lists[view.slotsAt + slot] & OBJECT_MASK];
  let cluster = loadCluster(object.clusters + (slot - object.firstSlot) * QUADS_OF_CLUSTER);
  let index = id % (1u << TRIANGLE_BITS);
  let data = object.clusters + cluster.dataOffset;
  let packed = geometryWord((data + cluster.vertexCount) * 4u + min(index, cluster.triangleCount - 1u));
  let reversed = (object.state & (IS_MIRRORED | IS_WIDENED)) == IS_MIRRORED;
  let corners = (vec3u(packed) >> select(vec3u(0u, 8u, 16u), vec3u(0u, 16u, 8u), reversed)) & vec3u(255u);
  return Triangle(index < cluster.triangleCount, object, cluster, index, data, corners);
}

fn localPosition(triangle: Triangle, vertex: u32) -> vec3f {
  return bitcast<vec3f>(geometry[triangle.data + vertex].xyz);
}

fn relativePosition(triangle: Triangle, vertex: u32) -> vec3f {
  return vec4f(localPosition(triangle, vertex), 1.0) * triangle.object.relativeFromLocal;
}

fn projectVertex(triangle: Triangle, vertex: u32) -> vec4f {
  let clip = view.clipFromRelative * vec4f(relativePosition(triangle, vertex), 1.0);
  return vec4f(clip.xy, fitDepth(clip.z, view.depthRange), clip.w);
}

// A line is the triangles aab and bba. Moves a corner out by half a pixel each way, to make them a rectangle.
fn widen(triangle: Triangle, corner: u32, clip: vec4f) -> vec4f {
  let a = projectVertex(triangle, triangle.corners.x);
  let b = projectVertex(triangle, triangle.corners.z);
  // The direction on the screen, with no division, so that it holds for a line that passes behind the eye.
  let run = (b.xy * a.w - a.xy * b.w) * vec2f(view.size);
  let longest = max(abs(run.x), abs(run.y));
  let isPoint = triangle.corners.x == triangle.corners.z || longest < 1e-6 * abs(a.w * b.w);
  let along = normalize(select(run / longest, vec2f(1.0 - 2.0 * f32(triangle.index & 1u), 0.0), isPoint));
  let offset = select(-along, along, corner == 2u) + vec2f(-along.y, along.x) * select(-1.0, 1.0, corner == 1u);
  return vec4f(clip.xy + offset / vec2f(view.size) * clip.w, clip.zw);
}

fn clipCorner(triangle: Triangle, corner: u32) -> vec4f {
  let clip = projectVertex(triangle, triangle.corners[corner]);
  if (isWidened(triangle)) { return widen(triangle, corner, clip); }
  return clip;
}

fn clipCorners(triangle: Triangle) -> mat3x4f {
  return mat3x4f(clipCorner(triangle, 0u), clipCorner(triangle, 1u), clipCorner(triangle, 2u));
}
