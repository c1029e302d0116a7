import type { Command } from 'commander';
import type { GradeOptions } from '../../schemas/grade.js';
import { addMaskOptions } from '../mask-options.js';
import { EXIT, printJson, warn } from '../output.js';
import { numberFrom, positiveNumber, repeated } from '../values.js';

type Flags = Omit<GradeOptions, 'outputs'> & { readonly passRate?: number; readonly json?: boolean };

export function define(command: Command): void {
  command
    .argument('<outputs...>', 'a folder of masks for each system; files pair up by name without the ending')
    .requiredOption('--references <dir>', 'the folder of correct masks')
    .requiredOption('--oracle <file>', 'the oracle description')
    .option('--raters <dir>', "another rater's masks, or a folder of such folders; may be repeated", repeated)
    .option('--alpha <a>', 'threshold = a × the largest distance between two raters (default: 1)', positiveNumber)
    .option('--beta <b>', 'threshold = b × the largest possible distance', numberFrom(0, 1))
    .option('--sweep', 'plot the pass rate over alpha, with raters, or else over beta')
    .option('--pass-rate <share>', 'exit with 1 if a system passes a smaller share of cases', numberFrom(0, 1))
    .option('--out <path>', 'write the page to this .html file or folder (default with --sweep: grades.html)')
    .option('--json', 'print JSON');
  addMaskOptions(command).action(async (outputs: string[], { passRate = 0, json, ...flags }: Flags) => {
    const { grade } = await import('../../workflows/grade.js');
    const { gradesText } = await import('../../../reports/grades/text.js');
    const grades = await grade({ ...flags, outputs, out: flags.out ?? (flags.sweep ? '.' : undefined), warn });
    if (json) printJson(grades);
    else console.log(gradesText(grades) + (grades.page ? `\n\nPage: ${grades.page}` : ''));
    for (const { name } of grades.systems.filter((system) => system.pass_rate < passRate)) {
      console.error(`${name} passes a smaller share of its cases than ${passRate}.`);
      process.exitCode = EXIT.failed;
    }
  });
}
