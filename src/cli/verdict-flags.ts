// The flags of the commands that give the gate's verdict.
import { InvalidArgumentError, type Command } from 'commander';
import type { Margins } from '../suites/gate-keys.js';
import { fileToWrite, numberFrom } from './values.js';

export interface VerdictFlags {
  readonly margin?: Partial<Margins>;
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
    .option('--margin <name=value>', 'set a margin of the gate, as in spike_mm=3; repeats', margin)
    .option('--json', 'print the verdict as JSON')
    .option('--junit <file>', 'write the verdict as JUnit XML too', fileToWrite);
