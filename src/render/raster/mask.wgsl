// Whether a fragment of a masked or blended material is there. Both rasterisers ask this.

// A threshold that is spread evenly over neighbouring pixels (Roberts's R2 sequence) and over a view's samples, and
// that differs from one surface to the next, so that layers do not cut the same holes.
fn ditherThreshold(pixel: vec2u, state: u32, frontFacing: bool) -> f32 {
  let seed = ((recordOf(state) * 0x9e3779b9u) >> 16u) * 2u + u32(frontFacing);
  let noise = pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u + seed * 0x9e3779b9u;
  let order = (view.sampleIndex + (((noise * 0x85ebca6bu) ^ (seed * 0xc2b2ae35u)) >> 16u)) % view.sampleCount;
  return (f32(order) + (f32(noise >> 9u) + 0.5) / f32(1u << 23u)) / f32(view.sampleCount);
}

fn maskUvSet(object: Object) -> u32 {
  // Without that texture this reads some other record, and the answer is not used.
  return textureSlotOf(object.material, BASE_COLOR_TEXTURE).uvSet & 1u;
}

struct MaskedFragment { material: u32, state: u32, pixel: vec2u, frontFacing: bool, vertexAlpha: f32, at: Coordinates }

fn passesMask(fragment: MaskedFragment) -> bool {
  let material = loadMaterial(fragment.material);
  var alpha = material.baseColor.a * fragment.vertexAlpha;
  if (hasTexture(material, BASE_COLOR_TEXTURE)) {
    let slot = textureSlotOf(fragment.material, BASE_COLOR_TEXTURE);
    alpha *= sampleTexture(slot.texture, transformUv(slot, fragment.at)).a;
  }
  // Interpolation can bring an alpha of exactly the cutoff, or of 1, a rounding error below it.
  alpha *= 1.0 + 1e-6;
  if ((fragment.state & IS_LAYERED) == 0u) { return alpha >= material.alphaCutoff; }
  return alpha > ditherThreshold(fragment.pixel, fragment.state, fragment.frontFacing);
}
