fn tableWord(wordAddress: u32) -> u32 {
  return tables[wordAddress >> 2u][wordAddress & 3u];
}

fn pagesAcross(levelSize: vec2u) -> vec2u {
  return (levelSize + PAGE_SIZE - 1u) / PAGE_SIZE;
}

// The word address of a level's entries. Each level's follow those of the one above.
fn pageTableOf(texture: u32, level: u32) -> u32 {
  return tableWord((texture + TEXTURE_HEADER_QUADS) * 4u + level);
}

// The corner of a page's gutter in the atlas, and its layer.
fn cornerOf(entry: u32) -> vec3u {
  return vec3u(entry & 0xfffu, (entry >> 12u) & 0xfffu, entry >> 24u);
}
