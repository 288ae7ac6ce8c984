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
  return triangleOfSlot(id >> TRIANGLE_BITS, id % (1u << TRIANGLE_BITS));
}

fn triangleOfSlot(slot: u32, index: u32) -> Triangle {
  let object = objects[lists[view.slotsAt + slot] & OBJECT_MASK];
  let cluster = clusterOf(object, slot - object.slotOfRoot);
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

fn localCorners(triangle: Triangle) -> mat3x3f {
  let v = triangle.corners;
  return mat3x3f(localPosition(triangle, v.x), localPosition(triangle, v.y), localPosition(triangle, v.z));
}

fn project(triangle: Triangle, local: vec3f) -> vec4f {
  let clip = view.clipFromRelative * vec4f(vec4f(local, 1.0) * triangle.object.relativeFromLocal, 1.0);
  return vec4f(clip.xy, fitDepth(clip.z, depthRanges[viewIndex].xy), clip.w);
}

// A line is the triangles aab and bba. Moves a corner out by half a pixel each way, to make them a rectangle.
fn widen(triangle: Triangle, corners: mat3x4f, corner: u32) -> vec4f {
  let a = corners[0];
  let b = corners[2];
  let clip = select(a, b, corner == 2u);
  // The direction on the screen, with no division, so that it holds for a line that passes behind the eye.
  let run = (b.xy * a.w - a.xy * b.w) * vec2f(view.size);
  let longest = max(abs(run.x), abs(run.y));
  let isPoint = triangle.corners.x == triangle.corners.z || longest < 1e-6 * abs(a.w * b.w);
  let along = normalize(select(run / longest, vec2f(1.0 - 2.0 * f32(triangle.index & 1u), 0.0), isPoint));
  let offset = select(-along, along, corner == 2u) + vec2f(-along.y, along.x) * select(-1.0, 1.0, corner == 1u);
  return vec4f(clip.xy + offset / vec2f(view.size) * clip.w, clip.zw);
}

fn clipCorners(triangle: Triangle, local: mat3x3f) -> mat3x4f {
  let corners = mat3x4f(project(triangle, local[0]), project(triangle, local[1]), project(triangle, local[2]));
  if (!isWidened(triangle)) { return corners; }
  return mat3x4f(widen(triangle, corners, 0u), widen(triangle, corners, 1u), widen(triangle, corners, 2u));
}
