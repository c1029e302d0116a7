import type { Command } from 'commander';
import { addJobFlags, interruptible } from '../jobs.js';
import { warn } from '../output.js';
import { addSuiteFlags, suiteOptionsOf, type SuiteFlags } from '../suite-flags.js';
import { repeated } from '../values.js';
import { addVerdictFlags, type VerdictFlags } from '../verdict-flags.js';

interface Flags extends SuiteFlags, VerdictFlags {
  readonly baseline?: string;
  readonly update?: boolean;
  readonly baseEditor?: string;
  readonly accept?: string[];
  readonly reason?: string;
  readonly out?: string;
  readonly jobs?: number;
  readonly memory?: number;
  readonly images: boolean;
}

async function test(suite: string | undefined, flags: Flags): Promise<void> {
  const { testSuite } = await import('../../workflows/test.js');
  const { withProgress } = await import('../progress.js');
  const { printVerdict } = await import('../verdict-output.js');
  const { baseline, update, accept, reason, expect, by, out, images, jobs, memory } = flags;
  const judging = {
    baseline,
    update,
    accept,
    reason,
    expect,
    by,
    margins: flags.margin,
    base_editor: flags.baseEditor,
  };
  const options = { ...suiteOptionsOf(suite, flags), ...judging, out, images, jobs, memory, warn };
  await interruptible(async (signal) =>
    printVerdict(await withProgress((onProgress) => testSuite({ ...options, onProgress, signal })), flags),
  );
}

export function define(command: Command): void {
  command
    .argument('[suite]', 'a suite file; flags override it')
    .option('--baseline <dir>', 'the baseline to judge by')
    .option('--update', 'make this run the baseline')
    .option('--base-editor <spec>', 'the version that made the baseline, which can settle doubts')
    .option('--accept <id>', 'record a finding in the baseline as accepted; repeats', repeated)
    .option('--reason <text>', 'why it is accepted')
    .option('--out <dir>', 'a new or empty folder for the run (default: under segsim-runs)')
    .option('--no-images', 'keep all image data out of the report');
  addJobFlags(addSuiteFlags(addVerdictFlags(command))).action(test);
}
