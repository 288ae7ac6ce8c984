// Develops a sample, blends it into the mean of those before it, and writes the picture.

// When refining starts, the last picture is lent to the mean as this many samples, so that edges do not turn jagged.
// It is paid back by the last sample, and the final picture keeps nothing of what was there before.
const LOAN_SAMPLES = 3.0;
const LOAN_SHIFTS = vec4u(0u, 6u, 12u, 18u);
const LOAN_STEPS = vec4u(63u, 63u, 63u, 31u);

// Roots, of light that is first brought below 1 if it can be brighter. It is never 0.
fn loanOf(color: vec4f) -> u32 {
  let fitted = select(color, vec4f(color.rgb / (1.0 + color.rgb) * 1.01, color.a), view.brightest > 1.0);
  return max(dot(vec4u(sqrt(saturate(fitted)) * vec4f(LOAN_STEPS) + 0.5) << LOAN_SHIFTS, vec4u(1u)), 1u);
}

fn colorOfLoan(loan: u32) -> vec4f {
  let root = vec4f((vec4u(loan) >> LOAN_SHIFTS) & LOAN_STEPS) / vec4f(LOAN_STEPS);
  let fitted = root * root;
  return select(fitted, vec4f(fitted.rgb / (1.01 - fitted.rgb), fitted.a), view.brightest > 1.0);
}

// Adds a sample to a mean that has a loan, and pays back a part of that.
fn addWithLoan(last: Mean, sample: vec4f) -> vec4f {
  let counts = f32(last.count) + vec2f(0.0, 1.0);
  let owed = LOAN_SAMPLES * saturate(1.0 - counts / f32(view.refinedSamples));
  let sum = last.color * (counts.x + owed.x) + sample + colorOfLoan(last.loan) * (owed.y - owed.x);
  let color = max(sum / (counts.y + owed.y), vec4f(0.0));
  // Rounding must not leave a trace where no sample has been.
  return select(color, vec4f(0.0), color.a < 1e-3);
}

fn blendSample(pixel: vec2u) -> Mean {
  var glow = vec3f(0.0);
  if (view.bloom > 0.0) { glow = textureSampleLevel(source, atlasSampler, (vec2f(pixel) + 0.5) / vec2f(view.size), 0.0).rgb * view.bloom; }
  let distance = distanceOfPixel(pixel);
  let sample = textureLoad(shaded, pixel, 0);
  var mean = Mean(develop(sample, glow), distance, distance, 1u, 0u, isLight(sample));
  var last = Mean();
  // Of a refined picture's samples, only the first looks back, and only the last is looked back at.
  if (WITH_TEMPORAL && (view.blend != BLEND_ADD || lastMeanAt(pixel).count + 1u >= view.refinedSamples)) {
    let around = lookAround(pixel, glow);
    mean.around = around.distances.x;
    if (view.blend == BLEND_TEMPORAL || view.blend == BLEND_SETTLE) { last = reproject(pixel, around); }
    if (view.blend == BLEND_SETTLE && last.count > 0u) {
      let loan = loanOf(last.color);
      last = Mean(colorOfLoan(loan), distance, distance, 0u, loan, false);
    }
    // An edge that this sample missed is still in the mean.
    if (distance == NO_DISTANCE && last.count > 0u) { mean.distance = mean.around; }
  }
  if (view.blend == BLEND_ADD) {
    last = lastMeanAt(pixel);
    mean.distance = min(mean.distance, last.distance);
  }
  mean.count += last.count;
  if (WITH_TEMPORAL && last.loan != 0u) {
    mean.color = addWithLoan(last, mean.color);
    mean.loan = select(0u, last.loan, mean.count < view.refinedSamples);
  } else {
    mean.color = mix(last.color, mean.color, 1.0 / f32(mean.count));
  }
  return mean;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  if (view.blend == BLEND_SHOW) {
    writePicture(pixel, lastMeanAt(pixel).color, WITH_TEMPORAL && lastMeanAt(pixel).isLight);
    return;
  }
  let mean = blendSample(pixel);
  if (all(pixel < textureDimensions(nextMean))) { textureStore(nextMean, pixel, packMean(mean)); }
  writePicture(pixel, mean.color, WITH_TEMPORAL && mean.isLight);
}
