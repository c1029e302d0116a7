import type { Command } from 'commander';
import { InputError } from '../../base/input-error.js';
import type { CheckName, EditorCheck } from '../../probes/check-editor/result.js';
import type { OptionOverrides } from '../../suites/plan-editors.js';
import { EXIT, printJson, warn } from '../output.js';
import { optionAssignment } from '../suite-flags.js';
import { optionsOfFlags, positiveNumber } from '../values.js';

interface Flags {
  readonly option?: OptionOverrides;
  readonly timeout?: number;
  readonly labels?: string[];
  readonly channels?: string[];
  readonly promptsOnly?: boolean;
  readonly json?: boolean;
}

async function print({ editor, passed, faults, notes, log }: EditorCheck): Promise<void> {
  const { CHECKS } = await import('../../probes/check-editor/result.js');
  for (const [name, title] of Object.entries(CHECKS)) {
    const fault = faults[name as CheckName];
    if (fault !== undefined) console.log(fault ? `FAULT  ${fault}` : `ok     ${title}`);
  }
  for (const note of notes) console.log(`note   ${note}`);
  if (log) console.log(`\nThe editor's last output:\n${log.trimEnd()}`);
  if (passed && editor) console.log(`\n${editor.name} keeps the contract for: ${editor.accepts.join(', ')}.`);
  else if (faults.channels === undefined && notes.length === 0)
    console.log('\nThe other checks can be made once this is mended.');
}

const names = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

export function define(command: Command): void {
  command
    .argument('<editor>', "a built-in's name, a JS or TS module, 'exec:COMMAND ARGS…', or a server as for --editor")
    .option('--option <option=value>', "set one of the editor's options; repeats", optionAssignment)
    .option('--timeout <seconds>', 'for each answer (default: 120)', positiveNumber)
    .option('--labels <names>', "names for the generated case's labels, as in liver,spleen", names)
    .option('--channels <names>', 'give every case these channels, as in flair,t1', names)
    .option(
      '--prompts-only',
      'check it as a tool that takes no mask (default: as it says; always for a server or an entry)',
    )
    .option('--json', 'print the findings as JSON')
    .allowExcessArguments()
    .action(async (spec: string, { json, option = {}, ...flags }: Flags, { args }: Command) => {
      if (args.length > 1) {
        const remedy = "Check one at a time, and put a whole command in quotes: 'exec:python3 tool.py'.";
        throw new InputError({ problem: `"${args[1]}" follows the editor`, remedy });
      }
      const { checkEditor } = await import('../../workflows/check-editor.js');
      const options = Object.fromEntries(Object.entries(option).map(([key, value]) => [key, [value].flat()[0]]));
      const check = await checkEditor(spec, { ...optionsOfFlags(flags), options, warn });
      await (json ? printJson : print)(check);
      if (!check.passed) process.exitCode = Object.values(check.faults).some(Boolean) ? EXIT.failed : EXIT.noVerdict;
    });
}
