// The hardware rasteriser. WebGPU has no primitive id by default, so a triangle's first vertex carries its id.

struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) id: u32 }

struct MaskedCorner {
  @builtin(position) position: vec4f,
  // The triangle's id, its object's material and state, and whether its opacity varies.
  @location(0) @interpolate(flat) keys: vec4u,
  @location(1) uv: vec2f,
  // The vertex's colour or, where the opacity does not vary, the whole base colour and the opacity.
  @location(2) color: vec4f,
}

struct Pulled { id: u32, triangle: Triangle, vertex: u32, position: vec4f }

// SwiftShader projects vertices before it clips, and loses parts of a triangle whose vertex is so nearly level with the
// eye that it lands a million half pixels away, or 2,000 half views. A rasteriser with a finer grid is some other one.
fn offEyePlane(clip: vec4f) -> vec4f {
  let halfPixels = abs(clip.xy) * vec2f(max(view.size, vec2u(512u)));
  let leastW = max(halfPixels.x, halfPixels.y) / 0x1p20f;
  if (!WITH_SOFTWARE || view.snapStep == 1.0 || view.perspective == 0.0 || abs(clip.w) >= leastW) { return clip; }
  return vec4f(clip.xyz, select(-leastW, leastW, clip.w > 0.0));
}

// `index` is from the index buffer or, for what that had no room for, counts the corners.
fn pull(index: u32) -> Pulled {
  var corner = index;
  let isShared = (index & (IS_INDEXED | IS_CORNER)) == IS_INDEXED;
  if (index >= IS_INDEXED) {
    corner = ((index % IS_INDEXED) >> INDEX_RUN_SHIFT) * RUN_TRIANGLES * 3u + select(index % IS_CORNER, 0u, isShared);
  }
  var id = corner / 3u;
  if (view.objectDraws == 0u) { id = lists[view.runsAt + id / RUN_TRIANGLES] * RUN_TRIANGLES + id % RUN_TRIANGLES; }
  let triangle = loadTriangle(id);
  let vertex = select(triangle.corners[corner % 3u], index % IS_CORNER, isShared);
  if (!triangle.exists) { return Pulled(id, triangle, vertex, vec4f(0.0, 0.0, -1.0, 1.0)); }

  var clip: vec4f;
  if (isWidened(triangle)) {
    clip = clipCorners(triangle, localCorners(triangle))[corner % 3u];
  } else {
    clip = project(triangle, shapeVertex(triangle, vertex).position);
  }
  return Pulled(id, triangle, vertex, offEyePlane(snappedClip(clip)));
}

@vertex
fn opaqueVertex(@builtin(vertex_index) index: u32) -> Corner {
  let pulled = pull(index);
  return Corner(pulled.position, pulled.id);
}

@fragment
fn opaqueFragment(@location(0) @interpolate(flat) id: u32) -> @location(0) u32 {
  return id;
}

@vertex
fn maskedVertex(@builtin(vertex_index) index: u32) -> MaskedCorner {
  let pulled = pull(index);
  let object = pulled.triangle.object;
  let uv = vertexUv(pulled.triangle, pulled.vertex, maskUvSet(object));
  var color = vertexColor(pulled.triangle, pulled.vertex);
  let varies = opacityVaries(pulled.triangle);
  if (!varies) {
    let opacity = opacityOf(object.material, object.state, color, Coordinates());
    color = vec4f(fragmentColor, opacity);
  }
  return MaskedCorner(pulled.position, vec4u(pulled.id, object.material, object.state, u32(varies)), uv, color);
}

fn opacityAt(corner: MaskedCorner) -> f32 {
  let at = Coordinates(corner.uv, dpdx(corner.uv), dpdy(corner.uv));
  if (WITH_SECTIONS && isCutAway(vec2u(corner.position.xy), corner.position.z)) { return 0.0; }
  if (corner.keys.w != 0u) {
    let opacity = opacityOf(corner.keys.y, corner.keys.z, corner.color, at);
    askFrom(vec2u(corner.position.xy));
    return opacity;
  }
  fragmentColor = corner.color.rgb;
  return corner.color.a;
}

@fragment
fn maskedFragment(corner: MaskedCorner) -> @location(0) u32 {
  if (!isThere(opacityAt(corner), vec2u(corner.position.xy), corner.keys.z)) { discard; }
  return corner.keys.x;
}
