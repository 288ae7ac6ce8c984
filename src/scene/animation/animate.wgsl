// Poses one copy of a model in each workgroup: its nodes, then its joints, then the bounds and weights of its parts.

// The player's block.
var<private> block: u32;

fn anchorOf(node: u32) -> u32 { return block + node * QUADS_OF_ANCHOR; }
fn jointOf(joint: u32) -> u32 { return anchorOf(job.nodes.y) + joint * QUADS_OF_JOINT; }
fn posedMeshOf(part: u32) -> u32 { return jointOf(job.joints.y) + part * (QUADS_OF_MESH + QUADS_OF_POSE); }

// A node's transform within its parent is the first part of an anchor. The CPU links that to the parent's, if anything
// hangs from it.
fn poseNode(index: u32, player: Player) {
  let node = loadRigNode(job.nodes.x + index * QUADS_OF_RIG_NODE);
  var parts = array(vec4f(node.translation, 0.0), node.rotation, vec4f(node.scale, 0.0));
  for (var path = 0u; path < 3u; path++) {
    let channel = findChannel(node.channels, player, path);
    if (channel.count > 0u) { parts[path] = sampleChannel(channel, momentOf(channel, player), Lanes(3u + u32(path == PATH_ROTATION), 0u)); }
  }
  storeJoint(anchorOf(index), Joint(rowsFrom(parts[PATH_TRANSLATION].xyz, parts[PATH_ROTATION], parts[PATH_SCALE].xyz)));
}

fn rootFromFixture(address: u32) -> mat3x4f {
  let fixture = loadFixture(address);
  var rows = fixture.nodeFromLocal;
  for (var index = fixture.node; index != NO_NODE;) {
    let node = loadRigNode(job.nodes.x + index * QUADS_OF_RIG_NODE);
    rows = compose(node.aboveFromParent, compose(loadAnchor(anchorOf(index)).cellFromAnchor, rows));
    index = node.above;
  }
  return rows;
}

// Writes the weights, less those that the mesh has already. Returns a box around the offsets that they can give.
fn poseTargets(part: RigPart, player: Player) -> Reach {
  let channel = findChannel(part.channels, player, PATH_WEIGHTS);
  var moment = Moment();
  if (channel.count > 0u) { moment = momentOf(channel, player); }
  var sum = Reach();
  for (var first = 0u; first < part.targetCount; first += 4u) {
    var weights = vec4f(0.0);
    if (channel.count > 0u) {
      weights = sampleChannel(channel, moment, Lanes(part.targetCount, first)) - bitcast<vec4f>(tables[(part.restWeights + first) / 4u]);
    }
    tables[block + part.weightsAt + first / 4u] = bitcast<vec4u>(weights);
    for (var i = 0u; i < min(part.targetCount - first, 4u); i++) {
      let reach = loadReach(part.deformation + (part.jointCount + first + i) * QUADS_OF_REACH);
      sum = Reach(sum.center + reach.center * weights[i], sum.extent + reach.extent * abs(weights[i]));
    }
  }
  return sum;
}

// A skinned vertex is a mean of where its joints would each put it, so it is within the box around their reaches.
fn skinBounds(part: RigPart, offsets: Reach, mesh: ptr<function, Mesh>) {
  var lowest = vec3f(1e38);
  var highest = vec3f(-1e38);
  (*mesh).stretch = 0.0;
  for (var joint = 0u; joint < part.jointCount; joint++) {
    let reach = loadReach(part.deformation + joint * QUADS_OF_REACH);
    if (reach.extent.x < 0.0) { continue; }
    let rows = loadJoint(jointOf(part.firstJoint + joint)).rows;
    let center = vec4f(reach.center + offsets.center, 1.0) * rows;
    let extent = extentAfter(rows, reach.extent + offsets.extent);
    lowest = min(lowest, center - extent);
    highest = max(highest, center + extent);
    (*mesh).stretch = max((*mesh).stretch, greatestScale(rows));
  }
  (*mesh).center = (lowest + highest) * 0.5;
  (*mesh).extent = (highest - lowest) * 0.5;
}

fn posePart(index: u32, player: Player) {
  let address = job.parts.x + index * (QUADS_OF_RIG_PART + QUADS_OF_FIXTURE);
  let part = loadRigPart(address);
  var mesh = loadMesh(part.mesh);
  mesh.state |= IS_POSED;
  if (part.jointCount + part.targetCount > 0u) {
    let offsets = poseTargets(part, player);
    mesh.center += offsets.center;
    mesh.extent += offsets.extent;
    if (part.jointCount > 0u) { skinBounds(part, offsets, &mesh); }
    // For rounding, and for the grid that vertices were snapped to after the reaches were measured.
    mesh.extent += length(mesh.extent) * 1e-3 + abs(mesh.center) * 1e-6;
    mesh.radius = length(mesh.extent);
    mesh.lodSphere = vec4f(mesh.center, mesh.radius);
    mesh.state |= IS_DEFORMED;
  }
  let joints = select(0u, jointOf(part.firstJoint), part.jointCount > 0u);
  let offsets = part.deformation + (part.jointCount + part.targetCount) * QUADS_OF_REACH;
  storeMesh(posedMeshOf(index), mesh);
  storePose(posedMeshOf(index) + QUADS_OF_MESH, Pose(rootFromFixture(address + QUADS_OF_RIG_PART), joints, block + part.weightsAt, part.targetCount, offsets));
}

@compute @workgroup_size(ANIMATE_GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = groupIndex(group);
  if (index >= job.players.y) { return; }
  block = job.blocks + index * job.blockQuads;
  let player = loadPlayer(job.players.x + index * QUADS_OF_PLAYER);
  for (var node = lane; node < job.nodes.y; node += ANIMATE_GROUP_SIZE) { poseNode(node, player); }
  storageBarrier();
  for (var joint = lane; joint < job.joints.y; joint += ANIMATE_GROUP_SIZE) {
    storeJoint(jointOf(joint), Joint(rootFromFixture(job.joints.x + joint * QUADS_OF_FIXTURE)));
  }
  storageBarrier();
  for (var part = lane; part < job.parts.y; part += ANIMATE_GROUP_SIZE) { posePart(part, player); }
}
