import { InvalidArgumentError, type Command } from 'commander';
import type { RunOptions } from '../../schemas/run.js';
import { addJobFlags, interruptible } from '../jobs.js';
import { EXIT, printJson, warn } from '../output.js';
import { addSuiteFlags, suiteOptionsOf, type SuiteFlags } from '../suite-flags.js';

interface Flags
  extends SuiteFlags, Pick<RunOptions, 'out' | 'images' | 'jobs' | 'memory' | 'resume' | 'shard' | 'queue'> {
  readonly list?: boolean;
  readonly json?: boolean;
}

function runOptionsOf(suite: string | undefined, flags: Flags): RunOptions {
  const { out, images, jobs, memory, resume, shard, queue } = flags;
  return { ...suiteOptionsOf(suite, flags), out, images, jobs, memory, resume, shard, queue, warn };
}

async function list(suite: string | undefined, flags: Flags): Promise<void> {
  const { listRun } = await import('../../workflows/list.js');
  const listing = await listRun(runOptionsOf(suite, flags));
  process.exitCode = listing.unstarted.length > 0 ? EXIT.failed : EXIT.done;
  if (flags.json) printJson(listing);
  else console.log((await import('../list-output.js')).listingText(listing));
}

async function simulate(suite: string | undefined, flags: Flags): Promise<void> {
  const { newRunFolder, run } = await import('../../workflows/run.js');
  const { withProgress } = await import('../progress.js');
  const { printRun } = await import('../run-output.js');
  const { quote } = await import('shlex');
  const { out = flags.resume ? undefined : newRunFolder('run') } = flags;
  const options = runOptionsOf(suite, { ...flags, out });
  await interruptible(
    async (signal) => printRun(await withProgress((onProgress) => run({ ...options, onProgress, signal })), flags.json),
    `Interrupted. Finished trials are kept: repeat the command with --resume --out ${quote(out ?? '')}`,
  );
}

function shardChoice(text: string): RunOptions['shard'] {
  const [, index, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? [];
  if (!index) throw new InvalidArgumentError('Write it as I/N, such as 2/8.');
  return { index: Number(index), count: Number(count) };
}

export function define(command: Command): void {
  command.argument('[suite]', 'a suite file; flags override it');
  addJobFlags(addSuiteFlags(command))
    .option('--out <dir>', 'a new or empty folder for the results (default: under segsim-runs)')
    .option('--resume', 'continue the run in --out, with the same inputs and settings')
    .option('--shard <i/n>', 'run only the i-th of n parts, from 1; merge joins them', shardChoice)
    .option('--queue <url>', 'hand the trials to the workers of this Redis or Valkey server')
    .option('--no-images', 'keep all image data out of the report')
    .option('--list', 'check everything and show what would run, but run nothing')
    .option('--json', 'print the result as JSON')
    .action((suite: string | undefined, flags: Flags) => (flags.list ? list : simulate)(suite, flags));
}
