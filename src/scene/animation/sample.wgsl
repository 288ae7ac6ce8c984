// Samples glTF's animation channels.

fn floatAt(word: u32) -> f32 {
  return bitcast<f32>(tables[word / 4u][word % 4u]);
}

// Its count is 0 if the player's clip has none for this path.
fn findChannel(channels: vec2u, player: Player, path: u32) -> Channel {
  let key = player.clip * 4u + path;
  var range = vec2u(0u, channels.y);
  while (range.x < range.y) {
    let middle = (range.x + range.y) / 2u;
    let channel = loadChannel(channels.x + middle * QUADS_OF_CHANNEL);
    if (channel.key == key) { return channel; }
    range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), channel.key < key);
  }
  return Channel();
}

// The keys on either side of a moment, how far between them it is, and how long that stretch lasts.
struct Moment { keys: vec2u, share: f32, span: f32 }

fn momentOf(channel: Channel, player: Player) -> Moment {
  var time = player.time + (f32(job.seconds - player.sinceSeconds) + (job.fraction - player.sinceFraction)) * player.speed;
  // A whole number of rounds ends on the last pose.
  if (player.loops != 0u && time != 0.0 && channel.duration > 0.0) { time -= (ceil(time / channel.duration) - 1.0) * channel.duration; }
  var keys = vec2u(0u, channel.count - 1u);
  if (time >= floatAt(channel.times + keys.y)) { keys.x = keys.y; }
  while (keys.x + 1u < keys.y) {
    let middle = (keys.x + keys.y) / 2u;
    keys = select(vec2u(keys.x, middle), vec2u(middle, keys.y), floatAt(channel.times + middle) <= time);
  }
  let start = floatAt(channel.times + keys.x);
  let span = floatAt(channel.times + keys.y) - start;
  return Moment(keys, select(0.0, saturate((time - start) / span), span > 0.0), span);
}

// Which of a key's `stride` numbers are wanted: up to four from `first` on.
struct Lanes { stride: u32, first: u32 }

fn valueAt(channel: Channel, lanes: Lanes, element: u32) -> vec4f {
  let at = channel.values + element * lanes.stride + min(lanes.first + vec4u(0u, 1u, 2u, 3u), vec4u(lanes.stride - 1u));
  return vec4f(floatAt(at.x), floatAt(at.y), floatAt(at.z), floatAt(at.w));
}

// Not normalised.
fn slerp(a: vec4f, given: vec4f, share: f32) -> vec4f {
  let b = select(given, -given, dot(a, given) < 0.0);
  let angle = acos(min(dot(normalize(a), normalize(b)), 1.0));
  // WGSL promises sines to only 11 bits, which is too few for a small angle.
  if (angle < 0.2) { return mix(a, b, share); }
  return a * sin((1.0 - share) * angle) + b * sin(share * angle);
}

fn sampleChannel(channel: Channel, moment: Moment, lanes: Lanes) -> vec4f {
  let t = moment.share;
  if (channel.interpolation == INTERPOLATION_CUBICSPLINE) {
    // Each key is a tangent in, a value and a tangent out.
    let at = moment.keys * 3u;
    let points = mat4x4f(valueAt(channel, lanes, at.x + 1u), valueAt(channel, lanes, at.y + 1u), valueAt(channel, lanes, at.x + 2u), valueAt(channel, lanes, at.y));
    let eased = t * t * (3.0 - 2.0 * t);
    return points * vec4f(1.0 - eased, eased, vec2f(1.0 - t, -t) * (t * (1.0 - t) * moment.span));
  }
  let a = valueAt(channel, lanes, moment.keys.x);
  if (channel.interpolation == INTERPOLATION_STEP) { return a; }
  let b = valueAt(channel, lanes, moment.keys.y);
  if (channel.key % 4u == PATH_ROTATION) { return slerp(a, b, t); }
  return mix(a, b, t);
}
