// Jobs side by side. The first lane is this thread, with the editors that already run; threads join where they pay.
import { availableParallelism, totalmem } from 'node:os';
import { lazy } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import type { EditorLaunch } from '../editing/host.js';
import { defaultJobs } from '../editing/kinds.js';
import { voxelsIn } from '../volume/grid.js';
import type { Hosts } from '../editing/hosts.js';
import { ownLane, threadLane, type Lane, type Work } from './lanes.js';

export interface PoolOptions {
  /** How many trials run at once. By default one per core, but an `exec:` editor only ever has one process. */
  readonly jobs?: number;
  /** In MB. Fewer trials run at once where they would need more. By default half of the machine's memory. */
  readonly memory?: number;
  /** Interrupts the work, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface Job<Shared, Task> {
  /** What neighbouring jobs have in common, such as their case. A thread gets one copy while it stays the same object. */
  readonly shared: Shared;
  readonly task: Task;
  /** The kind of the program under test. */
  readonly kind: EditorLaunch['kind'];
  /** The memory that it needs: see `bytesToSimulate`. */
  readonly bytes: number;
}

interface Waiting<Shared, Task, Result> extends Job<Shared, Task> {
  readonly onStart: () => void;
  readonly settle: (outcome: Promise<Result>) => void;
}

const MB = 2 ** 20;
/** A thread and its editors take a good part of this to start and warm up, so less work is not shared with a new one. */
const WORTH_A_THREAD_MS = 1500;
const LOOK_AGAIN_MS = 50;
const LOOK_AHEAD = 32;
const CORES = availableParallelism();

/** An estimate: a thread and an editor's process, the image in each and in a file between them, and a few whole masks. */
export const bytesToSimulate = ({ image, grid }: Pick<Case, 'image' | 'grid'>): number =>
  150 * MB + 3 * (image?.data.byteLength ?? 0) + 2 * voxelsIn(grid.size);

/** How many jobs of a kind may run at once. A program may hold a GPU, so only the user can ask for more than one. */
export const jobsAtOnce = (kind: EditorLaunch['kind'], { jobs }: PoolOptions): number =>
  jobs ?? Math.min(defaultJobs(kind), CORES);

const machineBytes = lazy(() => Math.min(totalmem(), process.constrainedMemory() || Infinity));

export class Pool<Shared, Task, Result> {
  private readonly lanes: Lane<Shared, Task, Result>[];
  private readonly running = new Map<Lane<Shared, Task, Result>, Job<Shared, Task>>();
  private readonly waiting: Waiting<Shared, Task, Result>[] = [];
  private readonly timer: NodeJS.Timeout;
  private readonly startMs = performance.now();
  private started = 0;
  private isStopped = false;

  /** `count` is the number of jobs to come, by which the pool tells whether threads will pay. Call `stop` when done. */
  constructor(
    private readonly work: Work<Shared, Task, Result>,
    private readonly hosts: Hosts,
    private readonly count: number,
    private readonly options: PoolOptions,
  ) {
    const { jobs = 1, memory = 1 } = options;
    if (!Number.isInteger(jobs) || jobs < 1 || !(memory > 0)) {
      throw new InputError({ problem: 'jobs or memory is out of range', remedy: 'Give whole numbers from 1.' });
    }
    this.lanes = [ownLane(work, hosts)];
    this.timer = setInterval(() => this.dispatch(), LOOK_AGAIN_MS).unref();
  }

  /** Whether enough jobs wait to keep the lanes busy. More of one case cost no memory, and may suit an idle lane. */
  get isFull(): boolean {
    const spare = this.waiting.length - this.lanes.length;
    return spare > (this.waiting[0]?.shared === this.waiting.at(-1)?.shared ? LOOK_AHEAD : 0);
  }

  perform(job: Job<Shared, Task>, onStart = (): void => {}): Promise<Result> {
    return new Promise((settle) => {
      this.waiting.push({ ...job, onStart, settle });
      this.dispatch();
    });
  }

  /** Ends the threads. The caller's own editors go on, unless a job has to be cut short. Open jobs never settle. */
  async stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.timer);
    const ending = this.lanes.filter((lane, index) => index > 0 || this.running.has(lane));
    await Promise.all(ending.map((lane) => lane.stop()));
  }

  private dispatch(): void {
    if (this.isStopped) return;
    // Jobs that only the first lane may do get it first.
    const inTurn = this.waiting.toSorted((a, b) => jobsAtOnce(a.kind, this.options) - jobsAtOnce(b.kind, this.options));
    for (const job of inTurn) {
      if (!this.hasMemoryFor(job)) return;
      const lane = this.freeLaneFor(job);
      if (lane) void this.start(job, lane);
    }
  }

  private hasMemoryFor(job: Job<Shared, Task>): boolean {
    const bytes = [...this.running.values()].reduce((sum, other) => sum + other.bytes, job.bytes);
    const { memory } = this.options;
    return this.running.size === 0 || bytes <= (memory ? memory * MB : machineBytes() / 2);
  }

  private freeLaneFor({ kind }: Job<Shared, Task>): Lane<Shared, Task, Result> | undefined {
    const most = jobsAtOnce(kind, this.options);
    const free = this.lanes.slice(0, most).find((lane) => !this.running.has(lane));
    if (free || this.lanes.length >= most || !this.wouldThreadPay()) return free;
    this.lanes.push(threadLane(this.work, this.hosts));
    return this.lanes.at(-1);
  }

  private wouldThreadPay(): boolean {
    const msPerJob = (performance.now() - this.startMs) / this.started;
    return this.options.jobs !== undefined || msPerJob * (this.count - this.started) > WORTH_A_THREAD_MS;
  }

  private async start(job: Waiting<Shared, Task, Result>, lane: Lane<Shared, Task, Result>): Promise<void> {
    this.waiting.splice(this.waiting.indexOf(job), 1);
    this.running.set(lane, job);
    this.started++;
    job.onStart();
    const outcome = lane.perform(job.shared, job.task);
    await Promise.allSettled([outcome]);
    // What a job gives after its editor was ended under it says nothing of the editor.
    if (this.isStopped || this.options.signal?.aborted) return;
    this.running.delete(lane);
    job.settle(outcome);
    this.dispatch();
  }
}

export interface Batch<Shared, Task, Result> extends Work<Shared, Task, Result> {
  readonly hosts: Hosts;
  /** Taken only as lanes become free, so a generator can load each case when its turn comes. */
  readonly jobs: AsyncIterable<Job<Shared, Task>> | Iterable<Job<Shared, Task>>;
  readonly count: number;
  /** Called on this thread, in the order in which jobs end. */
  readonly onResult: (result: Result, task: Task) => void;
}

/** Does all jobs. The first error, or the signal, cuts the others short and is thrown. */
export async function performAll<Shared, Task, Result>(
  batch: Batch<Shared, Task, Result>,
  options: PoolOptions,
): Promise<void> {
  const pool = new Pool(batch, batch.hosts, batch.count, options);
  const errors: unknown[] = [];
  let open = 0;
  let resume = (): void => {};
  const wake = (): void => resume();

  async function waitWhile(isBusy: () => boolean): Promise<void> {
    for (;;) {
      options.signal?.throwIfAborted();
      if (errors.length > 0) throw errors[0];
      if (!isBusy()) return;
      await new Promise<void>((resolve) => (resume = resolve));
    }
  }

  async function see(job: Job<Shared, Task>): Promise<void> {
    open++;
    try {
      batch.onResult(await pool.perform(job, wake), job.task);
    } catch (error) {
      errors.push(error);
    }
    open--;
    wake();
  }

  options.signal?.addEventListener('abort', wake);
  try {
    for await (const job of batch.jobs) {
      void see(job);
      await waitWhile(() => pool.isFull);
    }
    await waitWhile(() => open > 0);
  } finally {
    options.signal?.removeEventListener('abort', wake);
    await pool.stop();
  }
}
