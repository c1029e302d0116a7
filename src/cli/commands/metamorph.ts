import type { Command } from 'commander';
import { DEFAULTS } from '../../probes/metamorphic/defaults.js';
import type { MetamorphOptions } from '../../schemas/metamorph.js';
import { addJobFlags, interruptible } from '../jobs.js';
import { EXIT, printJson, warn } from '../output.js';
import { addSuiteFlags, suiteOptionsOf, type SuiteFlags } from '../suite-flags.js';
import { fileToWrite, numberFrom, repeated, wholeNumberFrom } from '../values.js';

type OwnKey = 'relations' | 'combine' | 'budget' | 'maxWrong' | 'maxWrongExact' | 'keep' | 'out' | 'junit' | 'images';

interface Flags extends SuiteFlags, Pick<MetamorphOptions, OwnKey | 'jobs' | 'memory'> {
  readonly classifier?: string[];
  readonly json?: boolean;
}

const FAREWELL = 'Interrupted. The violations saved so far stay in the output folder, each with a page of its own.';
const EXIT_CODES = { pass: EXIT.done, fail: EXIT.failed, unsure: EXIT.noVerdict };

function optionsOf(file: string | undefined, flags: Flags): MetamorphOptions {
  const { combine, budget, maxWrong, maxWrongExact, keep, out, junit, images, jobs, memory } = flags;
  const isTable = /\.(csv|tsv|txt)$/i.test(file ?? '');
  return {
    ...suiteOptionsOf(isTable ? undefined : file, flags),
    ...{ combine, budget, maxWrong, maxWrongExact, keep, out, junit, images, jobs, memory, warn },
    pictures: isTable ? file : undefined,
    classifiers: flags.classifier,
    relations: flags.relations?.flatMap((list) => list.split(',').map((name) => name.trim())),
  };
}

async function test(file: string | undefined, flags: Flags, signal: AbortSignal): Promise<void> {
  const { metamorph } = await import('../../workflows/metamorph.js');
  const { outcomeText } = await import('../../../reports/metamorph/text.js');
  const { withProgress } = await import('../progress.js');
  const result = await withProgress((onProgress) => metamorph({ ...optionsOf(file, flags), onProgress, signal }));
  process.exitCode = EXIT_CODES[result.verdict];
  if (flags.json) printJson(result);
  else console.log(`${outcomeText(result)}\nReport: ${result.report}`);
}

export function define(command: Command): void {
  command
    .argument('[file]', 'a suite file or, for --classifier, a CSV table of pictures with the columns image and label')
    .optionsGroup('Relations:')
    .option('--relations <names...>', 'exact, image, object, composite (the default), single relations, or modules')
    .option('--combine', 'apply all relations of the image family at once, and all of the object family')
    .option(
      '--budget <n>',
      `the most cases from one source (default: ${DEFAULTS.budget})`,
      wholeNumberFrom(1, DEFAULTS.mostBudget),
    )
    .option(
      '--max-wrong <share>',
      `the share of an edit's changed voxels that may differ (default: ${DEFAULTS.maxWrong})`,
      numberFrom(0, 1),
    )
    .option('--max-wrong-exact <share>', 'the same under an exact relation (default: 0)', numberFrom(0, 1))
    .option('--keep <n>', 'the most violations to save per relation and source (default: all)', wholeNumberFrom(0))
    .optionsGroup('Classifiers, in place of editors:')
    .option('--classifier <[name=]spec>', "a module's path or exec:COMMAND; repeats", repeated);
  addJobFlags(addSuiteFlags(command, { steps: DEFAULTS.steps, scored: false }))
    .option('--out <dir>', 'a new or empty folder for the results (default: under segsim-runs)')
    .option('--no-images', 'keep all image data out of the pages')
    .option('--junit <file>', 'write JUnit XML', fileToWrite)
    .option('--json', 'print the result as JSON')
    .action((file: string | undefined, flags: Flags) => interruptible((signal) => test(file, flags, signal), FAREWELL));
}
