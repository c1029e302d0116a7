import { InvalidArgumentError, Option, type Command } from 'commander';
import { PROGRESSES } from '../../../reports/run/data.js';
import { printJson, warn } from '../output.js';
import { optionsOfFlags, positiveNumber, repeated } from '../values.js';

interface Flags {
  readonly case?: readonly string[];
  readonly editor?: string[];
  readonly json?: boolean;
}

function stepRange(text: string): [first: number, last: number] {
  const [, first = '0', last] = /^\s*(?:(\d+)\s*(?:-|–|:|\.\.)\s*)?(\d+)\s*$/.exec(text) ?? [];
  if (last === undefined) throw new InvalidArgumentError('Give the last step, such as 10, or a range, such as 5-15.');
  return [Number(first), Number(last)];
}

async function write(runs: readonly string[], { case: cases, editor: editors, json, ...flags }: Flags): Promise<void> {
  const { report } = await import('../../workflows/report.js');
  const result = await report({ ...optionsOfFlags(flags), runs, cases, editors, warn });
  if (json) return printJson(result);
  for (const file of [...result.figures, ...(result.table ? [result.table] : [])]) console.log(file);
  if (result.report !== null) console.log(`Report: ${result.report}`);
}

export function define(command: Command): void {
  command
    .argument('<runs...>', 'run folders or baselines')
    .option(
      '--out <file>',
      "an HTML file or a folder (default: the run's folder; for several runs, --case or --editor, this one)",
    )
    .option('--case <name>', 'report on this case alone; repeats', repeated)
    .option('--editor <name>', 'report on this editor alone; repeats', repeated)
    .option('--no-images', 'keep all image data out of the report')
    .option('--max-size <mb>', 'add masks and images, worst case first, up to this size (default: 24)', positiveNumber)
    .option('--suite <file>', 'a suite that says where the inputs are, if they have moved')
    .option('--figures <dir>', 'write the curves as SVG and CSV, and a page only with --out')
    .addOption(new Option('--over <axis>', "the figures' x axis (default: step)").choices(PROGRESSES))
    .option('--steps <range>', 'the steps that the figures show, such as 10 or 5-15', stepRange)
    .option('--table <file>', 'write the summary with intervals as .csv, .md or .tex, and a page only with --out')
    .option('--json', 'print JSON')
    .action(write);
}
