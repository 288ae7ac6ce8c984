// From an id to a triangle and its corners. Both rasterisers and shading go through here, so they see the same.

struct Triangle {
  // False for an id past its cluster's last triangle.
  exists: bool,
  object: Object,
  cluster: Cluster,
  // Its index in the cluster.
  index: u32,
  // The word address of the cluster's data.
  data: u32,
  // Its vertices in the cluster, counter-clockwise from the front even when the object is mirrored.
  corners: vec3u,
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
  let cluster = clusterOf(object, slot - object.slotOfRoot);
  let index = id % (1u << TRIANGLE_BITS);
  let data = object.geometry * 4u + cluster.dataOffset;
  let bits = indexBits(cluster);
  let packed = geometryBits(data, min(index, triangleCount(cluster) - 1u) * 3u * bits);
  let reversed = (object.state & (IS_MIRRORED | IS_WIDENED)) == IS_MIRRORED;
  let corners = (vec3u(packed) >> (select(vec3u(0u, 1u, 2u), vec3u(0u, 2u, 1u), reversed) * bits)) & vec3u((1u << bits) - 1u);
  return Triangle(index < triangleCount(cluster), object, cluster, index, data, corners);
}

// The bit of the cluster's data at which a vertex's position starts.
fn positionAt(cluster: Cluster, vertex: u32) -> u32 {
  return triangleCount(cluster) * 3u * indexBits(cluster) + vertex * dot(positionBits(cluster), vec3u(1u));
}

fn localPosition(triangle: Triangle, vertex: u32) -> vec3f {
  let bits = positionBits(triangle.cluster);
  let bit = positionAt(triangle.cluster, vertex);
  let at = triangle.data + (bit >> 5u);
  // Up to 75 bits, which can lie across four words. They are shifted down to x, then to y, then to z.
  let words = vec4u(geometryWord(at), geometryWord(at + 1u), geometryWord(at + 2u), geometryWord(at + 3u));
  let shift = bit & 31u;
  let x = vec3u(funnel(words.x, words.y, shift), funnel(words.y, words.z, shift), funnel(words.z, words.w, shift));
  let y = vec2u(funnel(x.x, x.y, bits.x), funnel(x.y, x.z, bits.x));
  let steps = vec3u(x.x, y.x, funnel(y.x, y.y, bits.y)) & ((vec3u(1u) << bits) - 1u);
  return fma(vec3f(steps), vec3f(triangle.cluster.step), triangle.cluster.origin);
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
