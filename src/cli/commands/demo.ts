import type { Command } from 'commander';
import { warn } from '../output.js';

export function define(command: Command): void {
  command
    .option('--out <dir>', 'a new or empty folder for the results (default: under segsim-runs)')
    .option('--json', 'print the result as JSON')
    .action(async ({ out, json }: { out?: string; json?: boolean }) => {
      const { demo } = await import('../../workflows/demo.js');
      const { withProgress } = await import('../progress.js');
      const { printRun } = await import('../run-output.js');
      printRun(await withProgress((onProgress) => demo({ out, warn, onProgress })), json);
    });
}
