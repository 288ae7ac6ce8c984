import { DrawlessError, locate } from '../errors.js';
import type { OnBytes, Platform, WorkerHandle } from './platform.js';
import type { Reply, Request, Tasks } from './tasks.js';

/** Past this, starting a worker costs a typical load more than it saves. */
const MAX_WORKERS = 16;
/** An idle worker holds on to its decoders' memory, so it is ended after this long. */
const IDLE_MS = 5000;

interface Job {
  request: Request;
  onBytes?: OnBytes;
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
  private readonly queue = new Set<Job>();

  constructor(private readonly platform: Platform) {
    this.size = Math.min(platform.cores, MAX_WORKERS);
  }

  /** Aborting ends the worker that runs the task, so it takes effect at once. */
  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    signal: AbortSignal,
    onBytes?: OnBytes,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    signal.throwIfAborted();
    // A signal of its own, since Node warns when one has many listeners.
    const own = AbortSignal.any([signal]);
    const result = new Promise((resolve, reject) => {
      const job: Job = { request: { task, input }, onBytes, resolve, reject };
      own.onabort = () => this.cancel(job, signal.reason);
      this.queue.add(job);
      this.startJobs();
    });
    return result.finally(() => (own.onabort = null)) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
  }

  /** Starts all workers now, for work that is known to follow. */
  warmUp(): void {
    while (this.seats.size < this.size) this.rest(this.hire());
  }

  dispose(): void {
    this.queue.clear();
    for (const seat of this.seats) this.dismiss(seat);
  }

  private cancel(job: Job, reason: unknown): void {
    this.queue.delete(job);
    for (const seat of this.seats) if (seat.job === job) this.dismiss(seat);
    job.reject(reason);
    // Later, when the same abort has taken its other jobs off the queue.
    queueMicrotask(() => this.startJobs());
  }

  private startJobs(): void {
    for (const job of this.queue) {
      // Reading can wait on a network for any time, so it has places of its own and holds up no other work.
      const isReading = ({ request }: Job) => request.task === 'readModel';
      const alike = [...this.seats].filter((each) => each.job && isReading(each.job) === isReading(job));
      if (alike.length >= (isReading(job) ? MAX_WORKERS : this.size)) continue;
      const seat = [...this.seats].find((each) => !each.job) ?? this.hire();
      this.queue.delete(job);
      clearTimeout(seat.idleTimer);
      seat.job = job;
      seat.worker.setBusy(true);
      seat.worker.post(job.request);
    }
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
    if ('progress' in reply) {
      job.onBytes?.(...reply.progress);
      return;
    }
    if ('error' in reply) job.reject(new DrawlessError(reply.error.code, reply.error.message));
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
