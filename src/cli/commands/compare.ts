import type { Command } from 'commander';
import { warn } from '../output.js';
import { fileToWrite } from '../values.js';
import { addVerdictFlags, type VerdictFlags } from '../verdict-flags.js';

interface Flags extends VerdictFlags {
  readonly oracle?: string;
  readonly suite?: string;
  readonly report?: string;
  readonly images: boolean;
}

export function define(command: Command): void {
  command
    .argument('<base>', 'the run folder or baseline to judge by')
    .argument('<new>', 'the run folder to judge')
    .option('--oracle <model>', "a learned oracle that judges each last mask beside the base's")
    .option('--suite <file>', 'a suite whose "gate" sets the margins')
    .option('--report <file>', 'write a page that shows each finding in both runs', fileToWrite)
    .option('--no-images', 'keep all image data out of that page');
  addVerdictFlags(command).action(async (base: string, next: string, flags: Flags) => {
    const { compare } = await import('../../workflows/compare.js');
    const { printVerdict } = await import('../verdict-output.js');
    const { suite, oracle, report, images, expect, by, margin: margins } = flags;
    printVerdict(await compare(base, next, { suite, oracle, report, images, expect, by, margins, warn }), flags);
  });
}
