// Samples a texture through the page table. Wrapping and the choice of level happen here; the hardware filters.

// Texture coordinates, and how they change from one pixel to the next.
struct Coordinates { uv: vec2f, dx: vec2f, dy: vec2f }

fn wrapCoordinates(given: Coordinates, wrap: vec2u) -> Coordinates {
  let reflected = (wrap == vec2u(WRAP_MIRROR)) & (fract(given.uv * 0.5) >= vec2f(0.5));
  let tiled = select(fract(given.uv), 1.0 - fract(given.uv), reflected);
  let direction = select(vec2f(1.0), vec2f(-1.0), reflected);
  let uv = select(tiled, saturate(given.uv), wrap == vec2u(WRAP_CLAMP));
  return Coordinates(uv, given.dx * direction, given.dy * direction);
}

fn sampleLevel(address: u32, texture: Texture, level: u32, at: Coordinates, nearest: bool) -> vec4f {
  let size = max(texture.size >> vec2u(level), vec2u(1u));
  let exact = at.uv * vec2f(size);
  let whole = min(vec2u(exact), size - 1u);
  let pageXy = whole / PAGE_SIZE;
  let page = findPage(address, level, pageXy.y * pagesAcross(size).x + pageXy.x);
  let inPage = select(exact, vec2f(whole) + 0.5, nearest) - vec2f(pageXy * PAGE_SIZE);
  let uv = (vec2f(page.xy + GUTTER) + inPage) / f32(LAYER_SIZE);

  // The footprint is shortened where it would reach past the gutter.
  let dx = at.dx * vec2f(size);
  let dy = at.dy * vec2f(size);
  let longest = sqrt(max(dot(dx, dx), dot(dy, dy)));
  let scale = min(f32(2u * GUTTER - 2u) / max(longest, 1e-6), 1.0) / f32(LAYER_SIZE);
  if (texture.srgb != 0u) { return textureSampleGrad(srgbAtlas, atlasSampler, uv, page.z, dx * scale, dy * scale); }
  return textureSampleGrad(atlas, atlasSampler, uv, page.z, dx * scale, dy * scale);
}

fn sampleTexture(address: u32, given: Coordinates) -> vec4f {
  let texture = loadTexture(address);
  let filters = (vec3u(texture.filters) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
  var at = wrapCoordinates(given, texture.wrap);

  let lengths = vec2f(length(at.dx * vec2f(texture.size)), length(at.dy * vec2f(texture.size)));
  let major = max(lengths.x, lengths.y);
  let nearest = select(filters.y, filters.x, major <= 1.0) == FILTER_NEAREST;
  // As on the hardware, only trilinear filtering is anisotropic.
  let anisotropic = !nearest && filters.z == MIP_LINEAR && major > 1.0;
  let width = select(major, max(min(lengths.x, lengths.y), major / f32(MAX_ANISOTROPY)), anisotropic);
  var lod = min(log2(max(width, 1.0)), f32(texture.levels - 1u));
  if (filters.z == MIP_NEAREST) { lod = round(lod); }
  if (!anisotropic) { at = Coordinates(at.uv, vec2f(0.0), vec2f(0.0)); }

  var color = vec4f(0.0);
  for (var level = u32(lod); level <= u32(ceil(lod)) && level < texture.levels; level++) {
    color += (1.0 - abs(lod - f32(level))) * sampleLevel(address, texture, level, at, nearest);
  }
  return color;
}
