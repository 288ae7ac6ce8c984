// Copies one mip level into its pages. Past the level's edges, gutters hold what its wrap mode would read.

fn wrapTexel(texel: vec2i, size: vec2i, wrap: vec2u) -> vec2i {
  let period = ((texel % (2 * size)) + 2 * size) % (2 * size);
  let tiled = select(period % size, min(period, 2 * size - 1 - period), wrap == vec2u(WRAP_MIRROR));
  return select(tiled, clamp(texel, vec2i(0), size - 1), wrap == vec2u(WRAP_CLAMP));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let texture = loadTexture(address);
  let size = textureDimensions(source);
  let level = firstLeadingBit(max(texture.size.x, texture.size.y)) - firstLeadingBit(max(size.x, size.y));
  let columns = pagesAcross(size).x;
  let corner = vec2u(thread.z % columns, thread.z / columns) * PAGE_SIZE;
  if (any(thread.xy >= min(size - corner, vec2u(PAGE_SIZE)) + 2u * GUTTER)) { return; }

  let texel = wrapTexel(vec2i(corner + thread.xy) - i32(GUTTER), vec2i(size), texture.wrap);
  let entry = tableWord(pageTableOf(address, level) + thread.z);
  if (entry == NO_PAGE) { return; }
  let page = cornerOf(entry);
  textureStore(atlas, page.xy + thread.xy, page.z, textureLoad(source, texel, 0));
}
