// `survivors` has a total for each ordering workgroup. Then it has two words for each of the hardware's runs, and for
// their end: a bit for each triangle that is kept, and how many were kept before.

fn maskAt(place: u32) -> u32 {
  return ORDER_GROUPS + place * 2u;
}

fn startOfBin(bin: u32) -> u32 {
  return atomicLoad(&counters[viewIndex][COUNT_BIN_STARTS + bin]);
}

fn filteredRuns() -> u32 {
  return min(startOfBin(BIN_COUNT), view.filteredRuns);
}
