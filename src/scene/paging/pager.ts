import { RangeAllocator } from '../../gpu/range-allocator.js';
import type { Page } from './page.js';

const MAX_LOADS = 16;
/** Of pages that are being loaded, or wait for a frame. */
const MAX_TRANSIT_BYTES = 64 * 2 ** 20;

/** Keeps the pages that are wanted most within a number of bytes. Those that are not wanted stay until room is needed. */
export class Pager {
  /** Of the resident pages, and of all. */
  bytes = 0;
  wholeBytes = 0;
  /** By number. */
  readonly pages: (Page | undefined)[] = [];
  /** Wanted in every epoch, before all others. */
  readonly pinned = new Set<Page>();
  private room = Infinity;
  private count = 0;
  private epoch = 0;
  private readonly numbers = new RangeAllocator(Infinity);
  private wanted: Page[] = [];
  /** Admitted pages that wait to be loaded, the most wanted last. */
  private queue: Page[] = [];
  private readonly loads = new Map<Page, { abort: AbortController; ended: Promise<unknown> }>();
  private readonly arrived = new Map<Page, unknown>();
  private transitBytes = 0;
  /** The one that was wanted longest ago comes first. */
  private readonly resident = new Set<Page>();
  private readonly failures = new Map<Page, unknown>();

  constructor(
    private readonly onFailure: (error: unknown) => void,
    /** A resident page gives way only to one whose priority is higher by more than this, so that two do not take turns. */
    private readonly stickiness = 2,
  ) {}

  get isComplete(): boolean {
    return this.resident.size === this.count;
  }

  /** Whether the next flush will change anything. */
  get isDue(): boolean {
    return this.arrived.size > 0 || (this.bytes > this.room && this.resident.size > 0);
  }

  get isBusy(): boolean {
    return this.isDue || this.loads.size > 0;
  }

  /** Wanted pages that are on their way. */
  get pending(): number {
    return this.queue.length + this.loads.size + this.arrived.size;
  }

  /** Why a page that is wanted could not be loaded, if there is one. */
  get failure(): unknown {
    for (const [page, error] of this.failures) if (page.priority > 0) return error;
    return undefined;
  }

  /** Numbers the pages in a row. No number is 0. Those whose state is 'resident' are taken to be installed. */
  add(pages: readonly Page[]): void {
    if (pages.length === 0) return;
    const first = 1 + (this.numbers.allocate(pages.length) as number);
    for (const [i, page] of pages.entries()) {
      page.number = first + i;
      this.pages[page.number] = page;
      this.wholeBytes += page.bytes;
      if (page.state !== 'resident') continue;
      this.resident.add(page);
      this.bytes += page.bytes;
      for (const need of page.needs) need.dependents++;
    }
    this.count += pages.length;
  }

  /** Takes a list that was added, and evicts what is resident of it. */
  remove(pages: readonly Page[]): void {
    if (pages.length === 0) return;
    for (const page of pages) {
      if (page.state === 'resident') this.evict(page);
      this.drop(page);
      this.pinned.delete(page);
      this.pages[page.number] = undefined;
      this.wholeBytes -= page.bytes;
    }
    this.count -= pages.length;
    this.numbers.free(pages[0].number - 1, pages.length);
    this.pages.length = this.numbers.end + 1;
    this.wanted = this.wanted.filter((page) => this.pages[page.number] === page);
    this.plan();
  }

  setRoom(bytes: number): void {
    if (bytes === this.room) return;
    this.room = bytes;
    this.plan();
  }

  /** `wants` has a priority for each number, or 0. Within an epoch they add up, so a still view's pages settle. */
  hear(wants: Uint32Array, epoch: number): void {
    if (epoch > this.epoch) {
      this.epoch = epoch;
      for (const page of this.wanted.splice(0)) {
        page.priority = 0;
        page.isAdmitted = false;
      }
    }
    const { pages } = this;
    for (let number = Math.min(pages.length, wants.length) - 1; number > 0; number--) {
      const page = wants[number] > 0 && pages[number];
      if (page) this.want(page, wants[number]);
    }
    for (const page of this.pinned) this.want(page, 2 ** 32);
    this.plan();
  }

  /** Asks for every page, until the next epoch. */
  wantAll(epoch: number): void {
    this.hear(new Uint32Array(this.pages.length).fill(1), epoch);
  }

  /** Installs a page that is at hand, if what it needs is resident and there is room as it is. */
  offer(page: Page, data: unknown): void {
    if (page.state === 'absent' && page.needs.every(({ state }) => state === 'resident')) this.install(page, data);
  }

  /** Takes pages that no others need. */
  evictEach(pages: readonly Page[]): void {
    for (const page of pages) if (page.state === 'resident') this.evict(page);
  }

  /** Lets the pages that failed be asked for again. */
  forgive(): void {
    for (const page of this.failures.keys()) this.drop(page);
  }

  /** Resolves once no page is being loaded. */
  async loaded(): Promise<void> {
    while (this.loads.size > 0) await Promise.all([...this.loads.values()].map(({ ended }) => ended));
  }

  /** Installs about `maxBytes` of the pages that have arrived. */
  flush(maxBytes: number): void {
    if (!this.isDue) return;
    this.trim();
    let installed = 0;
    for (const page of [...this.arrived.keys()].sort(this.byRank)) {
      if (installed > maxBytes) break;
      if (page.needs.some(({ state }) => state === 'absent' || state === 'failed')) this.drop(page);
      else if (page.needs.every(({ state }) => state === 'resident'))
        installed += this.install(page, this.arrived.get(page));
    }
    this.plan();
  }

  /** Evicts what the room no longer holds. */
  trim(): void {
    this.makeRoom(0);
  }

  dispose(): void {
    this.wanted = [];
    this.queue = [];
    for (const page of [...this.loads.keys(), ...this.arrived.keys()]) this.drop(page);
  }

  /** A page comes after those that it needs, since their priority is higher. */
  private readonly byRank = (a: Page, b: Page) => this.rankOf(b) - this.rankOf(a) || a.number - b.number;

  private rankOf({ priority, state }: Page): number {
    return priority + (state === 'resident' ? this.stickiness : 0);
  }

  private want(page: Page, priority: number): void {
    if (priority <= page.priority) return;
    if (page.priority === 0) this.wanted.push(page);
    page.priority = priority;
    if (this.resident.delete(page)) this.resident.add(page);
    for (const need of page.needs) this.want(need, priority + 1);
  }

  private plan(): void {
    let left = this.room;
    this.queue = [];
    for (const page of this.wanted.sort(this.byRank)) {
      page.isAdmitted = page.bytes <= left && page.state !== 'failed' && page.needs.every((need) => need.isAdmitted);
      if (page.isAdmitted) left -= page.bytes;
      if (page.isAdmitted && page.state === 'absent') this.queue.push(page);
    }
    this.queue.reverse();
    this.startLoads();
  }

  private startLoads(): void {
    if (this.queue.length === 0) return;
    const batches = new Set([...this.loads.keys()].map(({ batch }) => batch));
    while (this.queue.length > 0 && batches.size < MAX_LOADS && this.transitBytes < MAX_TRANSIT_BYTES) {
      const first = this.queue.pop() as Page;
      batches.add(first.batch);
      this.startLoad(first);
      if (first.batch === first) continue;
      for (const page of this.queue) if (page.batch === first.batch) this.startLoad(page);
      this.queue = this.queue.filter(({ state }) => state === 'absent');
    }
  }

  private startLoad(page: Page): void {
    const abort = new AbortController();
    page.state = 'loading';
    this.transitBytes += page.bytes;
    // A load that is given up may never end, if its worker has gone.
    const aborted = new Promise((resolve) => (abort.signal.onabort = resolve));
    this.loads.set(page, { abort, ended: Promise.race([this.load(page, abort.signal), aborted]) });
  }

  private async load(page: Page, signal: AbortSignal): Promise<void> {
    const [result] = await Promise.allSettled([page.load(signal)]);
    if (signal.aborted) return;
    this.loads.delete(page);
    if (result.status === 'fulfilled') {
      page.state = 'arrived';
      this.arrived.set(page, result.value);
      this.startLoads();
    } else {
      this.transitBytes -= page.bytes;
      this.fail(page, result.reason);
      this.plan();
    }
  }

  private fail(page: Page, error: unknown): void {
    page.state = 'failed';
    this.failures.set(page, error);
    this.onFailure(error);
  }

  /** Returns the bytes that it installed. */
  private install(page: Page, data: unknown): number {
    this.drop(page);
    for (const need of page.needs) need.dependents++;
    try {
      // One that is no longer wanted is kept only if there is room as it is.
      if (page.isAdmitted ? this.makeRoom(page.bytes) : this.bytes + page.bytes <= this.room) {
        for (let isLastTry = false; !page.install(data, isLastTry); ) isLastTry = !this.evictOne();
        page.state = 'resident';
        this.resident.add(page);
        this.bytes += page.bytes;
        return page.bytes;
      }
    } catch (error) {
      this.fail(page, error);
    }
    for (const need of page.needs) need.dependents--;
    return 0;
  }

  private makeRoom(bytes: number): boolean {
    while (this.bytes + bytes > this.room) if (!this.evictOne()) return false;
    return true;
  }

  private evictOne(): boolean {
    for (const page of this.resident) {
      if (page.isAdmitted || page.dependents > 0) continue;
      this.evict(page);
      return true;
    }
    return false;
  }

  private evict(page: Page): void {
    this.resident.delete(page);
    this.bytes -= page.bytes;
    page.state = 'absent';
    for (const need of page.needs) need.dependents--;
    page.evict();
  }

  /** Forgets the load, the data or the failure of a page that is not resident. */
  private drop(page: Page): void {
    this.loads.get(page)?.abort.abort();
    if (this.loads.delete(page) || this.arrived.delete(page)) this.transitBytes -= page.bytes;
    this.failures.delete(page);
    page.state = 'absent';
  }
}
