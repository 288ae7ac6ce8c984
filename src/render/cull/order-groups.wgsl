// The slots in use are split evenly between the workgroups that put hardware runs in order.
fn slotsInUse() -> u32 {
  return atomicLoad(&counters[viewIndex][COUNT_SLOTS + coarsening()]) + 1u;
}

fn slotsPerOrderGroup() -> u32 {
  return (slotsInUse() / (view.orderGroups * GROUP_SIZE) + 1u) * GROUP_SIZE;
}
