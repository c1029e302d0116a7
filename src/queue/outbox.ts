// A run's open trials of one editor, and their jobs on the server, which may lose any key at any time.
import { Queue, type JobType } from 'bullmq';
import { quote } from 'shlex';
import { InputError, type Warn } from '../base/input-error.js';
import type { RunWriter } from '../execution/run-writer.js';
import type { EditorRecord } from '../runs/trial-record.js';
import type { Connection } from './connection.js';
import { queueOf, toolOf, type Refusal, type TrialAnswer, type TrialJob } from './messages.js';
import { workersOf } from './presence.js';

/** The answers to a run that died and was never resumed are cleared after a week. */
const KEPT = { age: 7 * 24 * 3600 };
/** A server that loses one job more often than this has too little memory for the run. */
const MOST_LOSSES = 20;
const STATES: JobType[] = ['waiting', 'active', 'completed', 'failed'];

export class Outbox {
  /** By their ids. */
  readonly open = new Map<string, TrialJob>();
  private readonly queue: Queue<TrialJob, TrialAnswer>;
  /** How often each open job has been sent since a worker last answered it. */
  private readonly sendings = new Map<string, number>();
  /** For each case, the workers that could not do its trials. */
  private readonly refusers = new Map<string, Set<string>>();
  private readonly startMs = Date.now();

  constructor(
    private readonly editor: EditorRecord,
    private readonly connection: Connection,
    private readonly warn: Warn,
  ) {
    // Nothing reads the queue's events, each of which would keep a copy of a trial on the server.
    const streams = { events: { maxLen: 1 } };
    this.queue = new Queue(queueOf(toolOf(editor)), { connection: connection.redis, streams, skipVersionCheck: true });
    this.queue.on('error', () => {});
  }

  /** Sends the jobs that no list of the server names. */
  async sendMissing(): Promise<void> {
    const listed = new Set(await this.idsIn(...STATES));
    const missing = [...this.open].filter(([id]) => !listed.has(id));
    for (const [id] of missing) this.countSending(id);
    // BullMQ would take a job for a duplicate where the server lost its list but not its data.
    await Promise.all(missing.map(([id]) => this.queue.remove(id)));
    const opts = { removeOnComplete: KEPT, removeOnFail: KEPT };
    await this.queue.addBulk(missing.map(([jobId, data]) => ({ name: 'trial', data, opts: { ...opts, jobId } })));
  }

  /** Takes the jobs whose data the server has evicted off its lists, so that they are sent again. */
  async dropEvicted(): Promise<void> {
    const ids = (await this.idsIn('waiting', 'active')).filter((id) => this.open.has(id));
    const areWhole = await Promise.all(ids.map((id) => this.connection.redis.hexists(this.queue.toKey(id), 'data')));
    await Promise.all(ids.filter((_, i) => !areWhole[i]).map((id) => this.queue.remove(id)));
  }

  async collect(record: RunWriter['record']): Promise<void> {
    for (const id of await this.idsIn('completed', 'failed')) {
      const order = this.open.get(id)?.order;
      if (!order) continue;
      const job = await this.queue.getJob(id);
      const answer = job?.returnvalue;
      if (answer && 'record' in answer) {
        for (const warning of answer.warnings ?? []) this.warn(warning);
        record(order.index, { ...answer, record: Buffer.from(answer.record, 'base64') });
        this.open.delete(id);
      }
      await this.queue.remove(id);
      if (answer) this.sendings.delete(id);
      // An evicted job is sent again. So is one that was stopped before the run was resumed, perhaps by a mended fault.
      if (!job?.data.order || job.timestamp < this.startMs) continue;
      if (!answer) {
        const problem = `no worker got through a trial of case "${order.key.case}" (${job.failedReason})`;
        throw new InputError({ problem, remedy: 'Check the memory of the workers, then continue with --resume.' });
      }
      if ('problems' in answer) await this.noteRefusal(order.key.case, answer);
    }
  }

  async warnIfUnattended(): Promise<void> {
    if (this.open.size === 0 || (await this.workers()).length > 0) return;
    const [tool, { spec }] = [toolOf(this.editor), this.editor];
    const flags = `--queue ${this.connection.address} --editor ${quote(tool === spec ? spec : `${tool}=${spec}`)}`;
    this.warn(`no worker has the editor ${tool}. Waiting for one: segsim worker ${flags}`);
  }

  /** Takes back the jobs that no worker has begun. */
  async withdraw(): Promise<void> {
    const waiting = (await this.idsIn('waiting')).filter((id) => this.open.has(id));
    await Promise.all(waiting.map((id) => this.queue.remove(id)));
  }

  private countSending(id: string): void {
    const losses = this.sendings.get(id) ?? 0;
    this.sendings.set(id, losses + 1);
    const server = `the queue server at ${this.connection.address}`;
    if (losses > 0) this.warn(`${server} has lost jobs. They are sent again.`);
    if (losses <= MOST_LOSSES) return;
    const remedy = 'Raise its maxmemory and set maxmemory-policy to noeviction, then continue with --resume.';
    throw new InputError({ problem: `${server} loses jobs again and again`, remedy });
  }

  /** One worker that is set up wrongly does not end the run, as long as another may do better. */
  private async noteRefusal(caseName: string, { worker, problems }: Refusal): Promise<void> {
    const refusers = (this.refusers.get(caseName) ?? new Set<string>()).add(worker);
    this.refusers.set(caseName, refusers);
    const error = new InputError(
      problems.map((each) => ({ ...each, problem: `on worker ${worker}, ${each.problem}` })),
    );
    if ((await this.workers()).every((name) => refusers.has(name))) throw error;
    this.warn(`${error.message} The trial is left to other workers.`);
  }

  private workers(): Promise<string[]> {
    return workersOf(this.connection.redis, this.queue.name);
  }

  private idsIn(...states: JobType[]): Promise<string[]> {
    return this.queue.getRanges(states, 0, -1);
  }
}
