import type { Command } from 'commander';
import type { ExportOptions } from '../../schemas/export.js';
import { printJson, warn } from '../output.js';
import { wholeNumberFrom } from '../values.js';

export function define(command: Command): void {
  command
    .argument('<run>', 'a run folder or a baseline')
    .requiredOption('--out <file>', 'a name that ends in .nii.gz, .nii or .nrrd')
    .option('--step <n>', 'the step; 0 is the initial mask (default: the last)', wholeNumberFrom(0))
    .option('--suite <file>', "a suite that says where a baseline's inputs are, if they have moved")
    .option('--json', 'print the result as JSON')
    .optionsGroup('The trial, where there are several:')
    .option('--case <name>', 'its case')
    .option('--editor, --trial-editor <name>', "its editor's name in the run")
    .option('--user <name>', 'its user')
    .option('--seed <n>', 'its seed', wholeNumberFrom(Number.MIN_SAFE_INTEGER))
    .action(async (run: string, { json, ...flags }: Omit<ExportOptions, 'run'> & { json?: boolean }) => {
      const { exportMask } = await import('../../workflows/export.js');
      const result = await exportMask({ ...flags, run, warn });
      if (json) printJson(result);
      else console.log(`${result.file}: the mask after step ${result.step}, ${result.voxels} voxels`);
    });
}
