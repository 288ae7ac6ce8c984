// Samples a texture through the page table. The hardware filters bilinearly, and all else happens here: drivers differ
// on anisotropy with explicit gradients, and lavapipe's reads far outside the page.

// A rounder footprint takes one tap.
const MIN_ANISOTROPY = 1.2;

// Texture coordinates, and how they change from one pixel to the next.
struct Coordinates { uv: vec2f, dx: vec2f, dy: vec2f }

fn wrapCoordinates(given: Coordinates, wrap: vec2u) -> Coordinates {
  let reflected = (wrap == vec2u(WRAP_MIRROR)) & (fract(given.uv * 0.5) >= vec2f(0.5));
  let tiled = select(fract(given.uv), 1.0 - fract(given.uv), reflected);
  let direction = select(vec2f(1.0), vec2f(-1.0), reflected);
  let uv = select(tiled, saturate(given.uv), wrap == vec2u(WRAP_CLAMP));
  return Coordinates(uv, given.dx * direction, given.dy * direction);
}

// The mean of `taps` samples that are spread along `span`, around `uv`.
struct Probe { uv: vec2f, span: vec2f, taps: u32, nearest: bool }

fn levelSizeOf(texture: Texture, level: u32) -> vec2u {
  return max(texture.size >> vec2u(level), vec2u(1u));
}

fn texelAt(uv: vec2f, size: vec2u) -> vec2u {
  return min(vec2u(uv * vec2f(size)), size - 1u);
}

// The word address of the entry of the page that holds `uv`.
fn entryAt(address: u32, texture: Texture, level: u32, uv: vec2f) -> u32 {
  let size = levelSizeOf(texture, level);
  let pageXy = texelAt(uv, size) / PAGE_SIZE;
  return pageTableOf(address, level) + pageXy.y * pagesAcross(size).x + pageXy.x;
}

// Asks for the page that holds `uv`, and gives the first level from there on that has one resident.
fn residentLevel(address: u32, texture: Texture, wanted: u32, uv: vec2f) -> u32 {
  var level = wanted;
  for (; level < MAX_LEVELS && any(levelSizeOf(texture, level) > vec2u(SMALL_SIZE)); level++) {
    let at = entryAt(address, texture, level, uv);
    if (level == wanted) { askForPage(texture.firstPage + at - pageTableOf(address, 0u)); }
    if (tableWord(at) != NO_PAGE) { break; }
  }
  return level;
}

fn sampleLevel(address: u32, texture: Texture, wanted: u32, probe: Probe) -> vec4f {
  var level = wanted;
  if (PAGES_CAN_BE_MISSING && texture.firstPage != 0u) { level = residentLevel(address, texture, wanted, probe.uv); }
  let size = levelSizeOf(texture, level);
  let whole = texelAt(probe.uv, size);
  let page = cornerOf(tableWord(entryAt(address, texture, level, probe.uv)));
  let place = select(probe.uv * vec2f(size), vec2f(whole) + 0.5, probe.nearest);
  let center = place - vec2f(whole / PAGE_SIZE * PAGE_SIZE);
  // Only the last level, of a texel or so, can be asked for more than its gutter holds.
  let longest = vec2f(f32(2u * GUTTER - 1u));
  let span = clamp(probe.span * vec2f(size), -longest, longest);
  let stride = span / f32(max(probe.taps, 2u) - 1u);

  var sum = vec4f(0.0);
  for (var tap = 0u; tap < probe.taps; tap++) {
    // On the filter's own grid, so that where the page lies in the atlas changes no rounding.
    let inPage = round((center - span * 0.5 + stride * f32(tap)) * 256.0) / 256.0;
    let uv = (vec2f(page.xy + GUTTER) + inPage) / f32(LAYER_SIZE);
    if (texture.srgb != 0u) {
      sum += textureSampleLevel(srgbAtlas, atlasSampler, uv, page.z, 0.0);
    } else {
      sum += textureSampleLevel(atlas, atlasSampler, uv, page.z, 0.0);
    }
  }
  return sum / f32(probe.taps);
}

fn sampleTexture(address: u32, given: Coordinates) -> vec4f {
  let texture = loadTexture(address);
  let filters = (vec3u(texture.filters) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
  let at = wrapCoordinates(given, texture.wrap);

  // The pixel's footprint is an ellipse. Its axes, in texels, are the singular values of the two gradients.
  let dx = at.dx * vec2f(texture.size);
  let dy = at.dy * vec2f(texture.size);
  let squares = dx * dx + dy * dy;
  let skew = vec2f(0.5 * (squares.x - squares.y), dx.x * dx.y + dy.x * dy.y);
  let major = sqrt(0.5 * (squares.x + squares.y) + length(skew));
  let minor = abs(dx.x * dy.y - dx.y * dy.x) / max(major, 1e-20);

  var probe = Probe(at.uv, vec2f(0.0), 1u, select(filters.y, filters.x, major <= 1.0) == FILTER_NEAREST);
  var width = max(major, 1.0);
  // As on the hardware, only trilinear filtering is anisotropic.
  if (!probe.nearest && filters.z == MIP_LINEAR && major > MIN_ANISOTROPY * max(minor, 1.0)) {
    width = max(max(minor, 1.0), major / f32(MAX_ANISOTROPY));
    let reach = length(skew) + abs(skew.x);
    let axis = normalize(select(vec2f(skew.y, reach), vec2f(reach, skew.y), skew.x >= 0.0));
    probe.span = axis * (major - width) / vec2f(texture.size);
    probe.taps = min(u32(ceil(major / width)), MAX_ANISOTROPY);
  }
  var lod = min(log2(width), f32(texture.levels - 1u));
  if (filters.z == MIP_NEAREST) { lod = round(lod); }

  var color = vec4f(0.0);
  for (var level = u32(lod); level <= u32(ceil(lod)) && level < texture.levels; level++) {
    color += (1.0 - abs(lod - f32(level))) * sampleLevel(address, texture, level, probe);
  }
  return color;
}
