// The hardware rasteriser. Vertices are pulled, three for each triangle, since WebGPU has no primitive id by default.

struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) id: u32 }

struct MaskedCorner {
  @builtin(position) position: vec4f,
  // The triangle's id, and its object's material and state.
  @location(0) @interpolate(flat) keys: vec3u,
  @location(1) uvAndAlpha: vec3f,
}

fn triangleId(vertex: u32) -> u32 {
  let index = vertex / 3u;
  if (view.objectDraws != 0u) { return index; }
  return lists[view.runsAt + index / RUN_TRIANGLES] * RUN_TRIANGLES + index % RUN_TRIANGLES;
}

fn snappedCorner(triangle: Triangle, corner: u32) -> vec4f {
  if (!triangle.exists) { return vec4f(0.0, 0.0, -1.0, 1.0); }
  let clip = clipCorner(triangle, corner);
  if (!isSnappable(clip)) { return clip; }
  return vec4f(snap(clip) / subpixelsPerNdc() * clip.w, clip.zw);
}

@vertex
fn opaqueVertex(@builtin(vertex_index) vertex: u32) -> Corner {
  let id = triangleId(vertex);
  return Corner(snappedCorner(loadTriangle(id), vertex % 3u), id);
}

@fragment
fn opaqueFragment(@location(0) @interpolate(flat) id: u32) -> @location(0) u32 {
  return id;
}

@vertex
fn maskedVertex(@builtin(vertex_index) vertex: u32) -> MaskedCorner {
  let id = triangleId(vertex);
  let triangle = loadTriangle(id);
  let object = triangle.object;
  let own = triangle.corners[vertex % 3u];
  let uvAndAlpha = vec3f(vertexUv(triangle, own, maskUvSet(object)), vertexColor(triangle, own).a);
  return MaskedCorner(snappedCorner(triangle, vertex % 3u), vec3u(id, object.material, object.state), uvAndAlpha);
}

@fragment
fn maskedFragment(corner: MaskedCorner, @builtin(front_facing) frontFacing: bool) -> @location(0) u32 {
  let uv = corner.uvAndAlpha.xy;
  let at = Coordinates(uv, dpdx(uv), dpdy(uv));
  let pixel = vec2u(corner.position.xy);
  if (!passesMask(MaskedFragment(corner.keys.y, corner.keys.z, pixel, frontFacing, corner.uvAndAlpha.z, at))) { discard; }
  return corner.keys.x;
}
