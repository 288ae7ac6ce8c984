import { locate } from '../errors.js';
import { isBundle } from '../formats/bundle.js';
import type { AskForFile } from './bytes.js';
import { fromFailure, toFailure } from './failure.js';
import type { Platform, WorkerHandle } from './platform.js';
import type { News, Reply, Request, Tasks } from './tasks.js';

/** Past this, starting a worker costs a typical load more than it saves. */
const MAX_WORKERS = 16;
/** An idle worker holds on to its decoders' memory, so it is ended after this long. */
const IDLE_MS = 5000;

/** Jobs that wait, and how many of their kind may run at once. */
interface Lane {
  queue: Set<Job>;
  places: number;
}

/** Hears from a task while it runs. */
interface Listener {
  onNews(news: News): void;
  onAsk?: AskForFile;
  onWait?(): Promise<void>;
}

interface Job {
  lane: Lane;
  request: Request;
  listener?: Listener;
  /** Whether it has begun to wait for other jobs, which then need not leave it room. */
  isPaced?: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Seat {
  worker: WorkerHandle;
  job?: Job;
  idleTimer?: ReturnType<typeof setTimeout>;
}

/** Runs tasks on workers that start when they are first needed. */
export class WorkerPool {
  readonly size: number;
  private readonly seats = new Set<Seat>();
  /** Reading can wait on a network for any time, so it has places of its own and holds up no other work. */
  private readonly reading: Lane = { queue: new Set(), places: MAX_WORKERS };
  private readonly working: Lane;

  constructor(private readonly platform: Platform) {
    this.size = Math.min(platform.cores, MAX_WORKERS);
    this.working = { queue: new Set(), places: this.size };
  }

  /** Aborting ends the worker that runs the task, so it takes effect at once. A bundle, or an input's `given` buffers, go with it. */
  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    signal: AbortSignal,
    listener?: Listener,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    signal.throwIfAborted();
    // A signal of its own, since Node warns when one has many listeners.
    const own = AbortSignal.any([signal]);
    const result = new Promise((resolve, reject) => {
      const lane = task === 'readModel' ? this.reading : this.working;
      const job: Job = { lane, request: { task, input }, listener, resolve, reject };
      own.onabort = () => this.cancel(job, signal.reason);
      lane.queue.add(job);
      this.startJobs();
    });
    return result.finally(() => (own.onabort = null)) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
  }

  /** Starts the first worker now, since nearly every scene needs one. */
  hireFirst(): void {
    try {
      this.rest(this.hire());
    } catch {
      // The first task meets the same failure, and has someone to tell.
    }
  }

  /** Starts the other workers, for packing that is known to follow. */
  warmUp(signal: AbortSignal): void {
    for (let left = this.besideReading + 1 - this.seats.size; left > 0; left--)
      this.run('rehearse', undefined, signal).catch(() => {});
  }

  nextTask(): Promise<unknown> {
    return this.platform.nextTask();
  }

  dispose(): void {
    for (const { queue } of [this.reading, this.working]) queue.clear();
    for (const seat of this.seats) this.dismiss(seat);
  }

  /** Parsing is one thread that all else waits for. Cores often come in pairs, and a busy partner slows it down. */
  private get besideReading(): number {
    return Math.ceil(this.size / 2);
  }

  private cancel(job: Job, reason: unknown): void {
    job.lane.queue.delete(job);
    for (const seat of this.seats) if (seat.job === job) this.dismiss(seat);
    job.reject(reason);
    // Later, when the same abort has taken its other jobs off the queue.
    queueMicrotask(() => this.startJobs());
  }

  private startJobs(): void {
    for (const lane of [this.reading, this.working]) {
      const isReading = [...this.seats].some(({ job }) => job?.lane === this.reading && !job.isPaced);
      let running = [...this.seats].filter(({ job }) => job?.lane === lane).length;
      for (const job of lane.queue) {
        if (running++ >= (lane === this.working && isReading ? this.besideReading : lane.places)) break;
        this.start(job, [...this.seats].find((each) => !each.job) ?? this.hire());
      }
    }
  }

  private start(job: Job, seat: Seat): void {
    const { lane, request } = job;
    lane.queue.delete(job);
    clearTimeout(seat.idleTimer);
    seat.job = job;
    seat.worker.setBusy(true);
    seat.worker.post(request, isBundle(request.input) ? [request.input.buffer] : (Object(request.input).given ?? []));
  }

  private hire(): Seat {
    const seat: Seat = {
      worker: this.platform.spawnWorker(
        (message) => this.receive(seat, message as Reply),
        (error) => (seat.job ? this.cancel(seat.job, locate('A worker failed', error, 'limit')) : this.dismiss(seat)),
      ),
    };
    this.seats.add(seat);
    return seat;
  }

  private receive(seat: Seat, reply: Reply): void {
    const { job } = seat;
    if (!job) return;
    if ('news' in reply) {
      job.listener?.onNews(reply.news);
      return;
    }
    if ('question' in reply) {
      const answer = reply.question;
      job.isPaced ||= 'waits' in reply;
      const answering = 'waits' in reply ? job.listener?.onWait?.() : job.listener?.onAsk?.(reply);
      answering?.then(
        (part) => seat.worker.post({ answer, ...part }, part ? [part.bytes] : []),
        (error) => seat.worker.post({ answer, ...toFailure(error) }, []),
      );
      return;
    }
    if ('error' in reply) job.reject(fromFailure(reply));
    else job.resolve(reply.result);
    this.rest(seat);
    this.startJobs();
  }

  private rest(seat: Seat): void {
    seat.job = undefined;
    seat.worker.setBusy(false);
    seat.idleTimer = setTimeout(() => this.dismiss(seat), IDLE_MS);
    seat.idleTimer.unref?.();
  }

  private dismiss(seat: Seat): void {
    clearTimeout(seat.idleTimer);
    seat.job = undefined;
    seat.worker.terminate();
    this.seats.delete(seat);
  }
}
