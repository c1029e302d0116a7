// Hands a run's trials to workers. Only the run folder says what is done: the server may lose or repeat any job, since
// each round puts back what is missing there, and a trial is recorded only while it is open.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../base/collections.js';
import type { Warn } from '../base/input-error.js';
import { onceEach } from '../cases/problems.js';
import { manifestFile } from '../runs/layout.js';
import { sha256, trialAt, type Manifest } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import type { ExecuteOptions } from '../execution/execute.js';
import type { Prepared } from '../suites/prepare.js';
import { writeRun, type RunWriter } from '../execution/run-writer.js';
import { interruption, whileConnected, type Connection } from './connection.js';
import { jobMaker, toolOf } from './messages.js';
import { Outbox } from './outbox.js';
import { requireWritable } from './server.js';

/** The most trials of a run that are on the server at once, which bounds the memory on both sides. */
const WINDOW = 1000;
const ROUND_MS = 200;
const PATIENCE_MS = 3000;

async function* trialsOf(writer: RunWriter, manifest: Manifest): AsyncGenerator<number> {
  for (const [caseIndex, trials] of groupBy(writer.open, (index) => trialAt(manifest, index).case)) {
    await writer.takeCase(caseIndex);
    yield* trials;
  }
}

/** The same for a resumed run, which so finds the answers that came meanwhile, but not for a new one in its place. */
const runIdOf = (folder: string): string =>
  sha256(`${resolve(folder)} ${statSync(manifestFile(folder)).mtimeMs}`).slice(0, 16);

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

  /** Whatever could keep the run waiting for ever is mended, reported or thrown. */
  async function lookForStalls(): Promise<void> {
    await requireWritable(connection);
    for (const outbox of outboxes.values()) {
      await outbox.dropEvicted();
      await outbox.warnIfUnattended();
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
      }
      if (round % (PATIENCE_MS / ROUND_MS) === 0) await lookForStalls();
    }
  }

  return writeRun(prepared, folder, options, async (writer) => {
    try {
      await Promise.race([coordinate(writer), interruption(signal)]);
    } catch (error) {
      await whileConnected(connection, () => [...outboxes.values()].map((outbox) => outbox.withdraw()));
      throw error;
    }
  });
}
