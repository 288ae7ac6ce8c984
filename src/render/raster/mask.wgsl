// How much of a fragment of a masked or transparent material is there. Both rasterisers ask this.

// What a rasteriser hands to its output, besides the pixel and the depth.
struct Sample { id: u32, state: u32, opacity: f32, isSpeck: bool, isBack: bool }

// Any will do that is neither clear nor opaque: shading gives a ghost its own.
const GHOST_OPACITY = 0.1;

// Of the last fragment that was asked about.
var<private> fragmentColor: vec3f;
// The most that the depth of the triangle being drawn changes over a subpixel.
var<private> depthSlope: f32;

fn transmissionOf(material: Material) -> f32 {
  if (!WITH_LAYERS || material.physical == 0u) { return 0.0; }
  return loadPhysical(material.physical).transmission;
}

// The slots that a material's opacity depends on.
fn maskTextures(material: Material) -> u32 {
  let ofGlass = select(0u, (1u << METALLIC_ROUGHNESS_TEXTURE) | (1u << TRANSMISSION_TEXTURE), transmissionOf(material) > 0.0);
  return select(0u, material.textures & ((1u << BASE_COLOR_TEXTURE) | ofGlass), WITH_TEXTURES);
}

fn opacityVaries(triangle: Triangle) -> bool {
  return hasAttribute(triangle, HAS_COLOR) || maskTextures(loadMaterial(triangle.object.material)) != 0u;
}

// All are read at the coordinates of the first. Without any this reads some other record, and the answer is not used.
fn maskUvSet(object: Object) -> u32 {
  return textureSlotOf(object.material, firstTrailingBit(maskTextures(loadMaterial(object.material))) % 32u).uvSet & 1u;
}

// The share of light that it stops. 0 is no fragment at all.
fn opacityOf(address: u32, state: u32, vertexColor: vec4f, at: Coordinates) -> f32 {
  let material = loadMaterial(address);
  var color = material.baseColor * vertexColor;
  var metallic = material.metallic;
  var transmission = transmissionOf(material);
  for (var left = maskTextures(material); left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let slot = textureSlotOf(address, index);
    let texel = sampleTexture(slot.texture, transformUv(slot, at));
    if (index == BASE_COLOR_TEXTURE) { color *= texel; }
    if (!WITH_LAYERS) { break; }
    if (index == METALLIC_ROUGHNESS_TEXTURE) { metallic *= texel.b; }
    if (index == TRANSMISSION_TEXTURE) { transmission *= texel.r; }
  }
  fragmentColor = color.rgb;
  // Interpolation can bring an alpha of exactly the cutoff a rounding error below it.
  var opacity = f32(material.alphaMode != ALPHA_MASK || color.a * (1.0 + 1e-6) >= material.alphaCutoff);
  if (!WITH_LAYERS) { return opacity; }
  if (material.alphaMode == ALPHA_BLEND) { opacity = select(saturate(color.a), 0.0, color.a < 1.0 / 512.0); }
  opacity *= 1.0 - 0.96 * transmission * (1.0 - metallic) * saturate(dot(color.rgb, vec3f(1.0 / 3.0)));
  let marks = marksOf(recordOf(state));
  opacity *= marks.opacity * select(1.0, GHOST_OPACITY, hasMark(marks, MARK_XRAY));
  // Where a blended material is opaque it is drawn so, and gets occlusion and motion. The overlap allows for rounding.
  if (view.drawnStates.x == IS_SHEER) { return f32(opacity > 0.997); }
  if (view.drawnStates.x == IS_LAYERED && (material.state & IS_SHEER) == 0u && opacity > 0.999) { return 0.0; }
  return opacity;
}

// A shadow map has a transparent thing at some of each 3x3 texels, which its filter averages exactly. The pattern
// differs from one object to the next, so that they do not all cut the same holes.
fn isThere(opacity: f32, pixel: vec2u, state: u32) -> bool {
  if (!WITH_LAYERS || view.isShadow == 0u || (state & IS_LAYERED) == 0u) { return opacity > 0.0; }
  let seed = (recordOf(state) * 0x9e3779b9u) >> 16u;
  let cell = (pixel + vec2u(seed, seed / 3u)) % 3u;
  return opacity * 9.0 > f32((cell.x + cell.y) % 3u * 3u + cell.x) + 0.5;
}
