/** One copy for each key, kept while it has users. */
export class Cache<Key, Copy extends { dispose(): void }> {
  private readonly entries = new Map<Key, { copy: Copy; users: number }>();
  private readonly unused = new Set<Key>();

  acquire(key: Key, make: () => Copy): Copy {
    const entry = this.entries.get(key) ?? { copy: make(), users: 0 };
    this.entries.set(key, entry);
    if (entry.users++ === 0) this.unused.delete(key);
    return entry.copy;
  }

  release(key: Key): void {
    const entry = this.entries.get(key);
    if (entry && --entry.users === 0) this.unused.add(key);
  }

  /** Frees what has no users. It is a step of its own so that an object that changes parent keeps its copies. */
  sweep(): void {
    for (const key of this.unused) {
      this.entries.get(key)?.copy.dispose();
      this.entries.delete(key);
    }
    this.unused.clear();
  }
}
