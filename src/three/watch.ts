/** Tells whether a list of values is what it was last time. three.js announces few changes, so they are looked for. */
export class Watch {
  private readonly values: unknown[] = [];
  private at = 0;
  private differs = false;

  see(value: unknown): void {
    if (!Object.is(this.values[this.at], value)) {
      this.values[this.at] = value;
      this.differs = true;
    }
    this.at++;
  }

  /** Ends the list. */
  changed(): boolean {
    const changed = this.differs || this.at !== this.values.length;
    if (changed) this.values.length = this.at;
    this.at = 0;
    this.differs = false;
    return changed;
  }
}
