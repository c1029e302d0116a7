// The flags of the commands that give the gate's verdict.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Margins } from '../suites/gate-keys.js';
import { fileToWrite, numberFrom, repeated } from './values.js';

export interface VerdictFlags {
  readonly margin?: Partial<Margins>;
  readonly expect?: Margins['expect'];
  readonly by?: string[];
  readonly json?: boolean;
  readonly junit?: string;
}

function margin(text: string, earlier: Partial<Margins> = {}): Partial<Margins> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new InvalidArgumentError('Write it as NAME=VALUE, such as spike_mm=3.');
  return { ...earlier, [key]: numberFrom(0)(value) };
}

export const addVerdictFlags = (command: Command): Command =>
  command
    .addOption(new Option('--expect <what>', 'what passes (default: no-worse)').choices(['same', 'no-worse', 'better']))
    .option('--by <tag>', 'also judge the cases with each value of this tag as a group; repeats', repeated)
    .option('--margin <name=value>', 'set a margin of the gate, as in spike_mm=3; repeats', margin)
    .option('--json', 'print the verdict as JSON')
    .option('--junit <file>', 'write the verdict as JUnit XML too', fileToWrite);
