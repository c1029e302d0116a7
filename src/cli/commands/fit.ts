import type { Command } from 'commander';
import { printJson, warn } from '../output.js';
import { repeated } from '../values.js';

interface Flags {
  readonly out?: string;
  readonly name?: string;
  readonly user?: string[];
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<runs...>', 'sittings of segsim try, or other run folders')
    .option('--out <file>', 'write the user to this YAML file, and a page beside it')
    .option('--name <name>', "the fitted user's name (default: the file's)")
    .option('--user <name>', "take only this user's recordings; repeats (default: all)", repeated)
    .option('--json', 'print the result as JSON')
    .action(async (folders: string[], { out, name, user, json }: Flags) => {
      const { fit } = await import('../../workflows/fit.js');
      const { fitText } = await import('../../../reports/fit-text.js');
      const result = await fit(folders, { out, name, users: user, warn });
      if (json) printJson(result);
      else console.log(fitText(result));
    });
}
