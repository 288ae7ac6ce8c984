/** Runs jobs in order, as many at once as fit a capacity. One that is larger runs alone. */
export class Turns {
  private taken = 0;
  private readonly waiting: { size: number; start(): void }[] = [];

  constructor(private readonly capacity: number) {}

  async take<T>(size: number, job: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ size, start });
      this.startNext();
    });
    try {
      return await job();
    } finally {
      this.taken -= size;
      this.startNext();
    }
  }

  private startNext(): void {
    const { waiting } = this;
    while (waiting.length > 0 && (this.taken === 0 || this.taken + waiting[0].size <= this.capacity)) {
      this.taken += waiting[0].size;
      waiting.shift()?.start();
    }
  }
}
