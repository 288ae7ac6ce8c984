// Takes one step down the trees of large meshes. A child goes on if it is in the frustum, and if some group in it is
// too coarse to stand for its clusters.

fn selectChild(item: Item, height: u32, child: u32) {
  let size = clustersUnder(height);
  let node = item.first / (size * TREE_FAN) * TREE_FAN + child;
  let range = Item(item.object, max(node * size, item.first), min((node + 1u) * size, item.end));
  if (range.first >= range.end) { return; }
  let object = objects[item.object];
  let mesh = geometryOf(object);
  let group = loadGroup(mesh + loadDirectory(mesh).nodeOffsets[height - 1u] + node);
  if (group.error * LOD_SLACK <= allowedError(object, group)) { return; }
  let box = boxOfGroup(object, group);
  if (view.culling == 0u || isDeformed(object) || isInFrustum(toClip(box, view.clipFromRelative))) { enqueue(height, range); }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  viewIndex = thread.z;
  let height = stage / STAGE_HEIGHT;
  let range = vec2u(firstOfPhase(height), endOfPhase(height)) * TREE_FAN;
  for (var job = range.x + thread.x; job < range.y; job += groups.x * GROUP_SIZE) {
    selectChild(loadItem(height, job / TREE_FAN), height - 1u, job % TREE_FAN);
  }
}
