import type { Command } from 'commander';
import type { HuntOptions } from '../../schemas/hunt.js';
import { addJobFlags, interruptible } from '../jobs.js';
import { EXIT, printJson, warn } from '../output.js';
import { addSuiteFlags, suiteOptionsOf, type SuiteFlags } from '../suite-flags.js';
import { numberFrom, positiveNumber, wholeNumberFrom } from '../values.js';

type Own = 'budget' | 'jitter' | 'maxLoss' | 'maxRise' | 'finds' | 'out' | 'images' | 'jobs' | 'memory';

interface Flags extends SuiteFlags, Pick<HuntOptions, Own> {
  readonly json?: boolean;
}

async function search(suite: string | undefined, flags: Flags, signal: AbortSignal): Promise<void> {
  const { hunt } = await import('../../workflows/hunt.js');
  const { huntFailuresText, huntText } = await import('../../../reports/hunt-text.js');
  const { withProgress } = await import('../progress.js');
  const { budget, jitter, maxLoss, maxRise, finds, out, images, jobs, memory } = flags;
  const own = { budget, jitter, maxLoss, maxRise, finds, out, images, jobs, memory, signal, warn };
  const result = await withProgress((onProgress) => hunt({ ...suiteOptionsOf(suite, flags), ...own, onProgress }));
  if (result.failures.length > 0) console.error(huntFailuresText(result));
  if (flags.json) printJson(result);
  else console.log(huntText(result, result.folder) + (result.report ? `\nReport: ${result.report}` : ''));
  if (result.failures.length > 0 || result.finds.some(({ repeats }) => repeats)) process.exitCode = EXIT.failed;
  else process.exitCode = result.finds.length > 0 ? EXIT.noVerdict : EXIT.done;
}

async function save(hunt: string, suite: string, finds: number[], command: Command): Promise<void> {
  const { saveFinds } = await import('../../workflows/save-finds.js');
  const { savedText } = await import('../../../reports/hunt-text.js');
  const saved = saveFinds({ hunt, suite, finds });
  if (command.optsWithGlobals().json) printJson(saved);
  else console.log(savedText(suite, saved.added, saved.scripts, saved.hasEditors));
}

const numbers = (text: string, earlier: number[] = []): number[] => [
  ...earlier,
  ...text.split(',').map(wholeNumberFrom(1)),
];

export function define(command: Command): void {
  command.argument('[suite]', 'a suite file; flags override it');
  addSuiteFlags(command, { scored: false, user: 'mixed' })
    .option('--budget <edits>', 'the edits for each case × editor × user × seed (default: 100)', wholeNumberFrom(1))
    .option('--jitter <mm>', 'how far a stroke may stray (default: 3)', numberFrom(0))
    .option('--max-loss <jaccard>', 'an edit that loses more is a find (default: 0.01)', positiveNumber)
    .option('--max-rise <mm>', 'so is one that raises hausdorff by more (default: 1)', positiveNumber)
    .option('--finds <n>', 'the most finds to keep for each editor (default: 10)', wholeNumberFrom(1))
    .option('--out <dir>', 'a new or empty folder for the results (default: under segsim-runs)')
    .option('--no-images', 'keep all image data out of the report')
    .option('--json', 'print the result as JSON');
  addJobFlags(command).action((suite: string | undefined, flags: Flags) =>
    interruptible((signal) => search(suite, flags, signal)),
  );
  command
    .command('save')
    .description("add a hunt's finds to a suite, as cases with fixed inputs")
    .argument('<hunt>', 'the folder that hunt wrote')
    .argument('<suite>', 'a suite file, which is made where it is missing')
    .argument('[finds...]', 'their numbers (default: all that repeated)', numbers)
    .option('--json', 'print the result as JSON')
    .action((hunt: string, suite: string, finds: number[], _, own: Command) => save(hunt, suite, finds, own));
}
