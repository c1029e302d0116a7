// Hands a run's trials to workers. Only the run folder says what is done: the server may lose or repeat any job, since
// each round puts back what is missing there, and a trial is recorded only while it is open.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, type JobType } from 'bullmq';
import { quote } from 'shlex';
import { groupBy } from '../base/collections.js';
import { InputError, type Warn } from '../base/input-error.js';
import { onceEach } from '../cases/problems.js';
import { manifestFile } from '../runs/layout.js';
import { sha256, trialAt, type Manifest } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import type { EditorRecord } from '../runs/trial-record.js';
import type { ExecuteOptions } from '../execution/execute.js';
import type { Prepared } from '../suites/prepare.js';
import { writeRun, type RunWriter } from '../execution/run-writer.js';
import { interruption, whileConnected, type Connection } from './connection.js';
import { jobMaker, queueOf, toolOf, type Refusal, type TrialAnswer, type TrialJob } from './messages.js';

/** The most trials of a run that are on the server at once, which bounds the memory on both sides. */
const WINDOW = 1000;
const ROUND_MS = 200;
const PATIENCE_MS = 3000;
/** The answers to a run that died and was never resumed are cleared after a week. */
const KEPT = { age: 7 * 24 * 3600 };

/** The open trials of one editor. */
class Outbox {
  /** By their ids. */
  readonly open = new Map<string, TrialJob>();
  private readonly queue: Queue<TrialJob, TrialAnswer>;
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
    this.queue = new Queue(queueOf(toolOf(editor)), { connection: connection.redis, streams });
    this.queue.on('error', () => {});
  }

  async sendMissing(): Promise<void> {
    const known = new Set(await this.idsIn('waiting', 'active', 'completed', 'failed'));
    const missing = [...this.open].filter(([id]) => !known.has(id));
    const opts = { removeOnComplete: KEPT, removeOnFail: KEPT };
    await this.queue.addBulk(missing.map(([jobId, data]) => ({ name: 'trial', data, opts: { ...opts, jobId } })));
  }

  async collect(record: RunWriter['record']): Promise<void> {
    for (const id of await this.idsIn('completed', 'failed')) {
      const job = this.open.has(id) && (await this.queue.getJob(id));
      if (!job) continue;
      const { order } = job.data;
      const answer = job.returnvalue;
      if (answer && 'record' in answer) {
        record(order.index, { ...answer, record: Buffer.from(answer.record, 'base64') });
        this.open.delete(id);
      }
      await this.queue.remove(id);
      // What stopped a trial before the run was resumed may have been mended since.
      if (job.timestamp < this.startMs) continue;
      if (!answer) {
        const problem = `no worker got through a trial of case "${order.key.case}" (${job.failedReason})`;
        throw new InputError({ problem, remedy: 'Check the memory of the workers, then continue with --resume.' });
      }
      if ('problems' in answer) await this.noteRefusal(order.key.case, answer);
    }
  }

  async warnIfUnattended(): Promise<void> {
    if (this.open.size === 0 || (await this.queue.getWorkersCount()) > 0) return;
    const [tool, { spec }] = [toolOf(this.editor), this.editor];
    const flags = `--queue ${this.connection.address} --editor ${quote(tool === spec ? spec : `${tool}=${spec}`)}`;
    this.warn(`no worker has the editor ${tool}. Waiting for one: segsim worker ${flags}`);
  }

  /** Takes back the jobs that no worker has begun. */
  async withdraw(): Promise<void> {
    const waiting = (await this.idsIn('waiting')).filter((id) => this.open.has(id));
    await Promise.all(waiting.map((id) => this.queue.remove(id)));
  }

  /** One worker that is set up wrongly does not end the run, as long as another may do better. */
  private async noteRefusal(caseName: string, { worker, problems }: Refusal): Promise<void> {
    const refusers = (this.refusers.get(caseName) ?? new Set<string>()).add(worker);
    this.refusers.set(caseName, refusers);
    const error = new InputError(
      problems.map((each) => ({ ...each, problem: `on worker ${worker}, ${each.problem}` })),
    );
    if (refusers.size >= (await this.queue.getWorkersCount())) throw error;
    this.warn(`${error.message} The trial is left to other workers.`);
  }

  private idsIn(...states: JobType[]): Promise<string[]> {
    return this.queue.getRanges(states, 0, -1);
  }
}

async function* trialsOf(writer: RunWriter, manifest: Manifest): AsyncGenerator<number> {
  for (const [caseIndex, trials] of groupBy(writer.open, (index) => trialAt(manifest, index).case)) {
    await writer.takeCase(caseIndex);
    yield* trials;
  }
}

/** The same for a resumed run, which so finds the answers that came meanwhile, but not for a new one in its place. */
const runIdOf = (folder: string): string =>
  sha256(`${resolve(folder)} ${statSync(manifestFile(folder)).mtimeMs}`).slice(0, 16);

function explainServerError(error: unknown, { address }: Connection): unknown {
  if (!(error instanceof Error) || error.name !== 'ReplyError') return error;
  const problem = `the queue server at ${address} refused a command (${error.message})`;
  return new InputError({ problem, remedy: 'Mend its settings, then continue with --resume.' });
}

/** Runs every trial into a run folder, on the workers of a queue. */
export function executeOnQueue(
  prepared: Prepared,
  connection: Connection,
  folder: string,
  options: ExecuteOptions & { readonly warn: Warn },
): Promise<Run> {
  const { manifest } = prepared;
  const { signal } = options;
  const [jobOf, warn] = [jobMaker(prepared), onceEach(options.warn)];
  const byTool = new Map(manifest.editors.map((editor) => [toolOf(editor), editor]));
  const outboxes = new Map([...byTool].map(([tool, editor]) => [tool, new Outbox(editor, connection, warn)]));
  const openCount = (): number => [...outboxes.values()].reduce((sum, { open }) => sum + open.size, 0);

  /** Large cases may have to be read again here, so what is ready goes out after a round's time at the latest. */
  async function openMore(trials: AsyncGenerator<number>, runId: string): Promise<void> {
    const endMs = performance.now() + ROUND_MS;
    while (openCount() < WINDOW) {
      const { done, value: index } = await trials.next();
      if (done) return;
      const editor = manifest.editors[trialAt(manifest, index).editor];
      outboxes.get(toolOf(editor))?.open.set(`${runId}-${index}`, jobOf(index));
      if (performance.now() > endMs) return;
    }
  }

  async function coordinate(writer: RunWriter): Promise<void> {
    const [runId, trials] = [runIdOf(folder), trialsOf(writer, manifest)];
    for (let round = 1; ; round++) {
      await openMore(trials, runId);
      if (openCount() === 0) return;
      for (const outbox of outboxes.values()) await outbox.sendMissing();
      await sleep(ROUND_MS, null, { signal });
      for (const outbox of outboxes.values()) {
        await outbox.collect((index, trial) => {
          signal?.throwIfAborted();
          writer.record(index, trial);
        });
        if (round % (PATIENCE_MS / ROUND_MS) === 0) await outbox.warnIfUnattended();
      }
    }
  }

  return writeRun(prepared, folder, options, async (writer) => {
    try {
      await Promise.race([coordinate(writer), interruption(signal)]);
    } catch (error) {
      await whileConnected(connection, () => [...outboxes.values()].map((outbox) => outbox.withdraw()));
      throw explainServerError(error, connection);
    }
  });
}
