// Takes trials from the queues of its editors, for any number of runs, and keeps nothing.
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker, type Job } from 'bullmq';
import { explainFileError } from '../base/files.js';
import { InputError, messageOf, type Warn } from '../base/input-error.js';
import { onceEach } from '../cases/problems.js';
import type { Hosts } from '../editing/hosts.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import { jobsAtOnce, Pool, type PoolOptions } from '../pool/pool.js';
import type { Progress } from '../execution/run-writer.js';
import { TRIAL_WORK } from '../execution/trial-work.js';
import { interruption, whileConnected, type Connection } from './connection.js';
import type { Equipment } from './equipment.js';
import { queueOf, toolOf, type TrialAnswer } from './messages.js';
import { beat, signOff, SILENCE_MS, startHeartbeat } from './presence.js';
import { isServerReply, refusalOf } from './server.js';
import { upgradedJob } from './stored/upgrade.js';

export interface ServeOptions extends PoolOptions {
  /** The server's URL. */
  readonly queue: string;
  /** In seconds. */
  readonly idle?: number;
  readonly onReady?: (editors: readonly string[]) => void;
  readonly onTrial?: (trial: Progress['trial']) => void;
  readonly warn: Warn;
  /** The warnings about the editors so far, which go to the runs too. */
  readonly warnings: readonly string[];
}

/** A dead worker's trial goes to another within about 12 s. One that outlives ten workers is probably their death. */
const RECOVERY = { lockDuration: SILENCE_MS, skipLockRenewal: true, stalledInterval: 1000, maxStalledCount: 10 };
const RETRY_MS = 1000;
const IDLE_CHECK_MS = 200;

/** Containers can share a host's name and a process id, and a run counts the workers that refuse by their names. */
const newWorkerName = (): string => `${hostname()}:${process.pid}:${randomBytes(3).toString('hex')}`;

function asInputError(thrown: unknown): InputError {
  const error = explainFileError(thrown);
  if (error instanceof InputError) return error;
  return new InputError({ problem: `a trial could not be run (${messageOf(error)})`, remedy: 'Check that worker.' });
}

export async function serveQueues(
  equipment: Equipment,
  hosts: Hosts,
  connection: Connection,
  options: ServeOptions,
): Promise<void> {
  const byTool = new Map(equipment.editors.map((editor) => [toolOf(editor), editor]));
  const identity = { name: newWorkerName(), queues: [...byTool.keys()].map(queueOf) };
  const heartbeat = await startHeartbeat(options.queue, identity);
  const pool = new Pool(TRIAL_WORK, hosts, Infinity, options);
  const warn = onceEach(options.warn);
  const inHand = new Set<Job>();
  let idleSinceMs = performance.now();

  const holdLocks = (): void =>
    heartbeat.hold(
      [...inHand].map((job) => ({ key: `${job.queueQualifiedName}:${job.id}:lock`, token: job.token ?? '' })),
    );

  async function answer(job: Job, editor: PlannedEditor): Promise<TrialAnswer | null> {
    // The server has evicted this job's data, and its run will send it again.
    if (job.data.format === undefined) return null;
    inHand.add(job);
    holdLocks();
    try {
      const trial = upgradedJob(job.data);
      const { stop, log, record } = await pool.perform(await equipment.accept(trial, editor));
      options.onTrial?.({ ...trial.order.key, stop });
      return { stop, log, record: Buffer.from(record).toString('base64'), warnings: options.warnings };
    } catch (thrown) {
      const { message, problems } = asInputError(thrown);
      warn(message);
      // Refusing is quick, and without a pause this worker would take every job from those that can do them.
      await sleep(RETRY_MS);
      return { worker: identity.name, problems };
    } finally {
      inHand.delete(job);
      holdLocks();
      idleSinceMs = performance.now();
    }
  }

  async function idleness(): Promise<void> {
    const isIdle = (): boolean => performance.now() - idleSinceMs > 1000 * (options.idle ?? Infinity);
    while (inHand.size > 0 || !isIdle()) await sleep(IDLE_CHECK_MS, null, { signal: options.signal });
  }

  /** The connection reports outages, and a job whose lock was lost is simply done again. */
  function report(error: Error): void {
    if (isServerReply(error)) warn(refusalOf(error, connection.address).message);
  }

  const workers = [...byTool].map(([tool, editor]) => {
    const concurrency = jobsAtOnce(editor.launch.kind, options);
    const settings = {
      ...RECOVERY,
      connection: connection.redis,
      concurrency,
      runRetryDelay: RETRY_MS,
      skipVersionCheck: true,
    };
    return new Worker(queueOf(tool), (job) => answer(job, editor), settings).on('error', report);
  });
  try {
    const ready = Promise.all([
      beat(connection.redis, identity, []),
      ...workers.map((worker) => worker.waitUntilReady()),
    ]);
    await Promise.race([ready, interruption(options.signal)]);
    options.onReady?.([...byTool.keys()]);
    await idleness();
  } finally {
    await Promise.all([pool.stop(), heartbeat.stop()]);
    // Closed first, or they would take up again what is handed back.
    await Promise.all(workers.map((worker) => worker.close(true)));
    await whileConnected(connection, () => [
      signOff(connection.redis, identity),
      ...[...inHand].map((job) => job.moveToWait(job.token)),
    ]);
  }
}
