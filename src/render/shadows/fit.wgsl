// Fits an orthographic map to each cascade's box, from each of the job's directions. A map that still fits stays as it
// is, and is not drawn again unless the scene has changed. One that moves goes by whole texels, so edges do not crawl.

// A map that can be kept gets this much room, and is kept until it is this much too large.
const ROOM = 1.2;
const MAX_ROOM = 1.9;
// Receivers keep clear of the rim, where a cascade fades out.
const USABLE = 0.95;

// One map serves all, unless the first of several would be this much finer.
const LEAST_GAIN = 1.3;

struct Bounds { center: vec3f, extent: vec3f }

// Around several boxes in a row. Its extent is negative if all are empty.
fn boundsOf(first: u32, count: u32) -> Bounds {
  var reaches: array<vec3u, 2>;
  for (var word = 0u; word < count * 6u; word++) {
    let side = &reaches[word / 3u % 2u];
    (*side)[word % 3u] = max((*side)[word % 3u], atomicLoad(&receivers[boxAt(first) + word]));
  }
  let along = fromSortable(reaches[0]);
  let against = fromSortable(reaches[1]);
  return Bounds((along - against) * 0.5, select((along + against) * 0.5, vec3f(-1.0), reaches[0].x == 0u));
}

fn fit(old: ShadowMap, forward: vec3f, bounds: Bounds, scene: Bounds) -> ShadowMap {
  let axes = axesAround(forward);
  let reaches = bounds.extent * mat2x3f(abs(axes[0]), abs(axes[1]));
  let needed = max(max(reaches.x, reaches.y), 1e-12) / USABLE;
  var eye = bounds.center;
  var reach = select(needed, exp2(ceil(log2(needed * ROOM) * 4.0) / 4.0), job.keeps != 0u);
  var isKept = false;
  if (job.keeps != 0u && old.reach >= needed && old.reach <= needed * MAX_ROOM) {
    let offset = (bounds.center - eyeOf(old)) * axes;
    let texel = 2.0 * old.reach / f32(job.side);
    isKept = all(abs(offset) + reaches <= vec2f(old.reach * USABLE));
    if (isKept || old.reach >= needed * sqrt(ROOM)) {
      reach = old.reach;
      eye = eyeOf(old) + axes * select(round(offset / texel) * texel, vec2f(0.0), isKept);
    }
  }
  var map = old;
  if (!isKept) { map = aimMap(eye, forward, reach, 0.0); }
  map.isDue = u32(!isKept || job.isStale != 0u);
  if (map.isDue == 0u) { return map; }

  // Its depth spans the whole scene, so whatever lies towards the light casts its shadow.
  let half = dot(scene.extent, abs(forward)) * 1.01 + length(scene.extent) * 1e-3 + 1e-12;
  map.depthScale = 2.0 * half;
  let z = -vec4f(forward, half - dot(scene.center - eye, forward)) / map.depthScale;
  for (var column = 0u; column < 4u; column++) { map.clipFromRelative[column].z = z[column]; }
  return map;
}

@compute @workgroup_size(MAX_BATCH_VIEWS)
fn main(@builtin(local_invocation_index) index: u32) {
  if (index >= job.count) { return; }
  let cascade = index % job.cascades;
  let boxes = CASCADES / job.cascades;
  let scene = boundsOf(SCENE_BOX, 1u);
  var bounds = boundsOf(cascade * boxes, boxes);
  let whole = boundsOf(0u, boxes * job.cascades);
  if (length(whole.extent) < length(max(boundsOf(0u, boxes).extent, vec3f(0.0))) * LEAST_GAIN) { bounds = Bounds(whole.center, select(vec3f(-1.0), whole.extent, cascade == 0u)); }
  if (WITH_LAYERS && cascade == CASCADES - 1u) { bounds = scene; }
  var map = ShadowMap();
  if (bounds.extent.x >= 0.0 && scene.extent.x >= 0.0) { map = fit(nextMaps[index], -job.directions[index / job.cascades].xyz, bounds, scene); }
  nextMaps[index] = map;
}
