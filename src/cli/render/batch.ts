// Many pictures on one device. While one file is drawn the next is loaded, and earlier pictures are encoded.
import { rm } from 'node:fs/promises';
import { messageOf } from '../../errors.js';
import type { Pixels } from '../../formats/model-data.js';
import { toFailure } from '../../platform/failure.js';
import { notify, report } from '../output.js';
import type { RenderOptions } from './options.js';
import type { Job } from './pattern.js';
import { Studio } from './studio.js';
import { Subject } from './subject.js';
import { writePng } from './write-png.js';

/** As many as Node has threads to encode on. Drawing waits for the oldest, so that pictures do not pile up. */
const MAX_WRITING = 4;

type Result = Job & { error?: { code: string; message: string } };

/** Gives whether every file was rendered. */
export async function renderBatch(jobs: Job[], options: RenderOptions): Promise<boolean> {
  const started = performance.now();
  let studio = await Studio.open(jobs[0].file, options);
  const load = (job?: Job) => (job ? unheard(Subject.load(studio, job.file, options)) : undefined);
  const writer = new Writer();
  const results: Promise<Result>[] = [];
  try {
    let loading = load(jobs[0]);
    for (const [index, job] of jobs.entries()) {
      const current = loading as Promise<Subject>;
      await Promise.allSettled([current]);
      loading = load(jobs[index + 1]);
      const writes: Promise<void>[] = [];
      const drawing = draw(current, job, writer, writes);
      results.push(conclude(job, drawing, writes));
      const [{ status }] = await Promise.allSettled([drawing]);
      if (status === 'fulfilled' || !loading || !(await studio.isBroken())) continue;
      studio.close();
      studio = await Studio.open(jobs[index + 1].file, options);
      loading = load(jobs[index + 1]);
    }
  } finally {
    await Promise.all(results);
    studio.close();
  }

  const files = await Promise.all(results);
  const pictures = files.reduce((sum, { outputs }) => sum + outputs.length, 0);
  const failed = files.filter(({ error }) => error).length;
  const seconds = (performance.now() - started) / 1000;
  if (pictures > 0) studio.noteSoftware();
  const facts = { ...options.size, ...studio.facts, pictures, failed, seconds, picturesPerSecond: pictures / seconds };
  report(options.json ? { ...facts, files } : facts, options.json);
  return failed === 0;
}

/** Ends once the last picture is on its way to the disk. */
async function draw(loading: Promise<Subject>, { outputs }: Job, writer: Writer, writes: Promise<void>[]) {
  const subject = await loading;
  try {
    for await (const pixels of subject.pictures()) {
      await writer.room();
      writes.push(writer.write(outputs[writes.length], pixels));
    }
    return { ...subject.facts, warnings: subject.warnings };
  } finally {
    subject.dispose();
  }
}

/** Tells how a file went. One that fails keeps none of its pictures. */
async function conclude(job: Job, drawing: ReturnType<typeof draw>, writes: Promise<void>[]): Promise<Result> {
  try {
    const facts = await drawing;
    await Promise.all(writes);
    for (const warning of facts.warnings) notify(`${job.file}: ${warning}`);
    return { ...job, ...facts };
  } catch (error) {
    await Promise.allSettled(writes.map((write, frame) => write.then(() => rm(job.outputs[frame]))));
    notify(messageOf(error));
    return { file: job.file, outputs: [], ...toFailure(error) };
  }
}

class Writer {
  private readonly pending: Promise<void>[] = [];

  async room(): Promise<void> {
    if (this.pending.length === MAX_WRITING) await this.pending.shift();
  }

  write(path: string, pixels: Pixels): Promise<void> {
    const writing = writePng(path, pixels);
    this.pending.push(writing.catch(() => {}));
    return writing;
  }
}

/** For work whose failure is heard later, if at all. */
function unheard<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
