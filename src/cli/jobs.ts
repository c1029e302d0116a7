// For every command that runs trials side by side.
import { isMainThread } from 'node:worker_threads';
import { CommanderError, type Command } from 'commander';
import { EXIT } from './output.js';
import { wholeNumberFrom } from './values.js';
import { FAREWELL, GRACE_MS, onInterruption, printThroughMainThread, SIGNALS, superviseWork } from './work-thread.js';

const MOST_JOBS = 1024;

async function moveToThread(): Promise<void> {
  if (!isMainThread) return printThroughMainThread();
  // With a listener, a write past `ulimit -f` fails with a message, as on a full disk, and does not kill the process.
  process.on('SIGXFSZ', () => {});
  process.exitCode = await superviseWork();
  // As after printing the help, this keeps Commander from running the action here too.
  throw new CommanderError(0, 'segsim.done', '');
}

/** The flags' values have the names of `PoolOptions`. A command that has them does its work on a thread. */
export const addJobFlags = (command: Command): Command =>
  command
    .hook('preAction', moveToThread)
    .option(
      '--jobs <n>',
      'trials at once (default: one per core, and one process for an exec: editor)',
      wholeNumberFrom(1, MOST_JOBS),
    )
    .option(
      '--memory <mb>',
      "run fewer trials at once where they would need more (default: half of the machine's)",
      wholeNumberFrom(1),
    );

/** Turns Ctrl-C and SIGTERM into a signal for `work`, and then prints `farewell` and exits with 130. */
export async function interruptible(work: (signal: AbortSignal) => Promise<void>, farewell = FAREWELL): Promise<void> {
  const interruption = new AbortController();
  function exit(): never {
    console.error(farewell);
    process.exit(EXIT.interrupted);
  }
  function interrupt(): void {
    if (interruption.signal.aborted) exit();
    interruption.abort();
    if (isMainThread) setTimeout(exit, GRACE_MS);
  }
  for (const name of SIGNALS) process.on(name, interrupt);
  onInterruption(interrupt, farewell);
  try {
    await work(interruption.signal);
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
  if (interruption.signal.aborted) exit();
}
