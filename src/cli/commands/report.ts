import { Option, type Command } from 'commander';
import { PROGRESSES } from '../../../reports/run/data.js';
import { printJson, warn } from '../output.js';
import { optionsOfFlags, positiveNumber, repeated } from '../values.js';

interface Flags {
  readonly case?: readonly string[];
  readonly json?: boolean;
}

async function write(runs: readonly string[], { case: cases, json, ...flags }: Flags): Promise<void> {
  const { report } = await import('../../workflows/report.js');
  const result = await report({ ...optionsOfFlags(flags), runs, cases, warn });
  if (json) return printJson(result);
  for (const file of result.figures) console.log(file);
  if (result.report !== null) console.log(`Report: ${result.report}`);
}

export function define(command: Command): void {
  command
    .argument('<runs...>', 'run folders or baselines')
    .option(
      '--out <file>',
      "an HTML file or a folder (default: the run's folder; for several runs or --case, this one)",
    )
    .option('--case <name>', 'report on this case alone; repeats', repeated)
    .option('--no-images', 'keep all image data out of the report')
    .option('--max-size <mb>', 'add masks and images, worst case first, up to this size (default: 24)', positiveNumber)
    .option('--suite <file>', 'a suite that says where the inputs are, if they have moved')
    .option('--figures <dir>', 'write the curves as SVG and CSV, and a page only with --out')
    .addOption(new Option('--over <axis>', "the figures' x axis (default: step)").choices(PROGRESSES))
    .option('--json', 'print JSON')
    .action(write);
}
