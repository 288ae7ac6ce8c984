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

fn mirrorSign(triangle: Triangle) -> f32 {
  return select(1.0, -1.0, hasState(triangle, IS_MIRRORED));
}

fn loadTriangle(id: u32) -> Triangle {
  return triangleOfSlot(id >> TRIANGLE_BITS, id % (1u << TRIANGLE_BITS));
}

fn objectOfSlot(slot: u32) -> Object {
  return objects[lists[view.slotsAt + slot] & OBJECT_MASK];
}

fn triangleOfSlot(slot: u32, index: u32) -> Triangle {
  let object = objectOfSlot(slot);
  let cluster = clusterOf(object, slot - object.slotOfRoot);
  let data = geometryOf(object) * 4u + cluster.dataOffset;
  let first = select(0u, index * 3u, index < triangleCount(cluster));
  let reversed = (object.state & (IS_MIRRORED | IS_WIDENED)) == IS_MIRRORED;
  let order = select(vec3u(0u, 1u, 2u), vec3u(0u, 2u, 1u), reversed);
  var corners: vec3u;
  if (isRaw(cluster)) {
    let at = data + first + order;
    corners = vec3u(geometryWord(at.x), geometryWord(at.y), geometryWord(at.z));
  } else {
    let bits = indexBits(cluster);
    corners = (vec3u(geometryBits(data, first * bits)) >> (order * bits)) & vec3u((1u << bits) - 1u);
  }
  // The GPU gives a triangle that it has refused offsets of 0.
  return Triangle(index < triangleCount(cluster) && !(isRaw(cluster) && corners.x == 0u), object, cluster, index, data, corners);
}

// The bit of the cluster's data at which a vertex's position starts.
fn positionAt(cluster: Cluster, vertex: u32) -> u32 {
  return triangleCount(cluster) * 3u * indexBits(cluster) + vertex * dot(positionBits(cluster), vec3u(1u));
}

fn storedPosition(triangle: Triangle, vertex: u32) -> vec3f {
  if (isRaw(triangle.cluster)) { return bitcast<vec3f>(geometryQuad((triangle.data + vertex) / 4u).xyz); }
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

fn project(triangle: Triangle, local: vec3f) -> vec4f {
  let clip = view.clipFromRelative * vec4f(vec4f(local, 1.0) * triangle.object.relativeFromLocal, 1.0);
  return vec4f(clip.xy, fitDepth(clip.z, depthRanges[viewIndex].xy), clip.w);
}

fn widthOf(triangle: Triangle) -> f32 {
  let material = loadMaterial(triangle.object.material);
  return select(material.lineWidth, material.pointSize, triangle.corners.x == triangle.corners.z);
}

// The share of a line that is cut off at its end `a`, by the near plane or just outside the view; or 1 if all is. A
// rectangle around what passes behind the eye would be twisted.
fn cutAt(a: vec4f, b: vec4f, width: f32) -> f32 {
  let edge = 1.0 + 2.0 * (width + 1.0) / vec2f(view.size);
  var planes = array(vec4f(1, 0, 0, edge.x), vec4f(-1, 0, 0, edge.x), vec4f(0, 1, 0, edge.y), vec4f(0, -1, 0, edge.y), vec4f(0, 0, -1.001, 1));
  var cut = 0.0;
  for (var i = 0u; i < 5u; i++) {
    let inside = vec2f(dot(planes[i], a), dot(planes[i], b));
    if (inside.x < 0.0) { cut = max(cut, select(inside.x / (inside.x - inside.y), 1.0, inside.y <= 0.0)); }
  }
  return cut;
}

// A line is the triangles aab and bba. Their corners move out by half the width each way, to make them a rectangle.
fn widen(triangle: Triangle, ends: mat2x4f) -> mat3x4f {
  let width = widthOf(triangle);
  let cuts = vec2f(cutAt(ends[0], ends[1], width), cutAt(ends[1], ends[0], width));
  if (cuts.x + cuts.y >= 1.0) { return mat3x4f(vec4f(0, 0, 0, 1), vec4f(0, 0, 0, 1), vec4f(0, 0, 0, 1)); }
  let a = ends[0] + (ends[1] - ends[0]) * cuts.x;
  let b = ends[1] + (ends[0] - ends[1]) * cuts.y;
  let run = (b.xy * a.w - a.xy * b.w) * vec2f(view.size);
  let longest = max(abs(run.x), abs(run.y));
  let isPoint = triangle.corners.x == triangle.corners.z || longest < 1e-6 * abs(a.w * b.w);
  let direction = normalize(select(run / longest, vec2f(1.0 - 2.0 * f32(triangle.index & 1u), 0.0), isPoint));
  let along = vec4f(direction * width / vec2f(view.size), 0.0, 0.0);
  let across = vec4f(vec2f(-direction.y, direction.x) * width / vec2f(view.size), 0.0, 0.0);
  return mat3x4f(a - (along + across) * a.w, a - (along - across) * a.w, b + (along - across) * b.w);
}

fn clipCorners(triangle: Triangle, local: mat3x3f) -> mat3x4f {
  let corners = mat3x4f(project(triangle, local[0]), project(triangle, local[1]), project(triangle, local[2]));
  if (!isWidened(triangle)) { return corners; }
  return widen(triangle, mat2x4f(corners[0], corners[2]));
}

// Turns weights within what is drawn of a line into weights of its vertices.
fn uncut(triangle: Triangle, local: mat3x3f, weights: vec3f) -> vec3f {
  let a = project(triangle, local[0]);
  let b = project(triangle, local[2]);
  let share = mix(cutAt(a, b, widthOf(triangle)), 1.0 - cutAt(b, a, widthOf(triangle)), weights.z);
  return vec3f(1.0 - share, 0.0, share);
}
