import type { Command } from 'commander';
import type { WorkDone, WorkerOptions } from '../../schemas/worker.js';
import { addJobFlags, interruptible } from '../jobs.js';
import { printJson, warn } from '../output.js';
import { optionsOfFlags, positiveNumber, repeated } from '../values.js';

interface Flags {
  readonly queue: string;
  readonly editor?: string[];
  readonly json?: boolean;
}

async function serve({ queue, editor: editors = [], json, ...flags }: Flags): Promise<void> {
  const { worker } = await import('../../workflows/worker.js');
  const { trialLine } = await import('../progress.js');
  let done: WorkDone = { editors: [], trials: 0, failures: 0 };
  const options: WorkerOptions = {
    ...optionsOfFlags(flags),
    queue,
    editors,
    warn,
    onReady(names) {
      done = { ...done, editors: names };
      console.error(`Ready for trials of ${names.join(', ')}.`);
    },
    onTrial(trial) {
      const hasFailed = trial.stop === 'editor-failed' || trial.stop === 'editor-timeout';
      done = { ...done, trials: done.trials + 1, failures: done.failures + Number(hasFailed) };
      console.error(trialLine(trial));
    },
  };
  await interruptible(async (signal) => {
    // Ctrl-C is the usual way for a worker to end.
    await worker({ ...options, signal }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (json) printJson(done);
  }, 'Interrupted. Open trials go to other workers.');
}

export function define(command: Command): void {
  command
    .requiredOption('--queue <url>', 'a Redis or Valkey server, as redis://HOST:PORT')
    .option('--editor <[name=]spec>', 'an editor to run, under its name in the run; repeats. No other is run', repeated)
    .option(
      '--allow <path>',
      "a user's module or folder of scripts, or an oracle, that runs may use; repeats",
      repeated,
    );
  addJobFlags(command)
    .option('--idle <seconds>', 'exit after this long without a trial (default: never)', positiveNumber)
    .option('--open-timeout <seconds>', 'the time for an editor to start at first (default: 600)', positiveNumber)
    .option('--json', 'at the end, print as JSON how many trials it did')
    .action(serve);
}
