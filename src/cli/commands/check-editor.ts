import type { Command } from 'commander';
import { InputError } from '../../base/input-error.js';
import type { CheckName, EditorCheck } from '../../probes/check-editor/result.js';
import type { OptionOverrides } from '../../suites/plan-editors.js';
import { EXIT, printJson } from '../output.js';
import { optionAssignment } from '../suite-flags.js';
import { positiveNumber } from '../values.js';

interface Flags {
  readonly option?: OptionOverrides;
  readonly timeout?: number;
  readonly json?: boolean;
}

const TITLES: Record<CheckName, string> = {
  protocol: 'answers every request',
  effect: 'corrects the error',
  axes: 'has the axes right',
  spacing: 'has the spacing in the right order',
  intent: 'follows the intent',
  locality: 'leaves distant voxels alone',
  repeatability: 'repeats its results',
  isolation: 'forgets each case',
};

function print({ editor, passed, faults, log }: EditorCheck): void {
  for (const [name, title] of Object.entries(TITLES)) {
    const fault = faults[name as CheckName];
    if (fault !== undefined) console.log(fault ? `FAULT  ${fault}` : `ok     ${title}`);
  }
  if (log) console.log(`\nThe editor's last output:\n${log.trimEnd()}`);
  const unchecked = Object.keys(TITLES).some((name) => faults[name as CheckName] === undefined);
  if (passed && editor) console.log(`\n${editor.name} keeps the contract for: ${editor.accepts.join(', ')}.`);
  else if (unchecked) console.log('\nThe other checks can be made once this is mended.');
}

export function define(command: Command): void {
  command
    .argument('<editor>', "a built-in's name, a JS or TS module, or 'exec:COMMAND ARGS…'")
    .option('--option <option=value>', "set one of the editor's options; repeats", optionAssignment)
    .option('--timeout <seconds>', 'for each answer (default: 120)', positiveNumber)
    .option('--json', 'print the findings as JSON')
    .allowExcessArguments()
    .action(async (spec: string, { json, option = {}, timeout }: Flags, { args }: Command) => {
      if (args.length > 1) {
        const remedy = "Check one at a time, and put a whole command in quotes: 'exec:python3 tool.py'.";
        throw new InputError({ problem: `"${args[1]}" follows the editor`, remedy });
      }
      const { checkEditor } = await import('../../workflows/check-editor.js');
      const options = Object.fromEntries(Object.entries(option).map(([key, value]) => [key, [value].flat()[0]]));
      const check = await checkEditor(spec, { options, timeout });
      (json ? printJson : print)(check);
      process.exitCode = check.passed ? EXIT.done : EXIT.failed;
    });
}
