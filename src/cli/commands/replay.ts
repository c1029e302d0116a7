import type { Command } from 'commander';
import type { ReplayOptions } from '../../schemas/replay.js';
import { EXIT, printJson, warn } from '../output.js';
import { optionAssignment } from '../suite-flags.js';
import { repeated, wholeNumberFrom } from '../values.js';

export interface ReplayFlags extends Omit<ReplayOptions, 'run' | 'options' | 'dropOptions'> {
  readonly dropOption?: string[];
  readonly option?: ReplayOptions['options'];
  readonly json?: boolean;
}

export function replayOptionsOf(run: string, flags: ReplayFlags): ReplayOptions {
  const { step, out, suite, user, seed, editor, history, shrink, debug } = flags;
  const trial = { case: flags.case, user, seed, trial_editor: flags.trialEditor };
  const ofEditor = { editor, editor_dir: flags.editorDir, options: flags.option, drop_options: flags.dropOption };
  return { run, ...trial, step, out, suite, ...ofEditor, history, shrink, debug };
}

const steps = (text: string): number[] => (/^none$/i.test(text) ? [] : text.split(',').map(wholeNumberFrom(1)));

async function repeat(run: string, flags: ReplayFlags): Promise<void> {
  const { replay } = await import('../../workflows/replay.js');
  const { replayText } = await import('../../../reports/replay-text.js');
  const result = await replay({ ...replayOptionsOf(run, flags), warn });
  if (result.log) console.error(result.log.trimEnd());
  if (flags.json) printJson(result);
  else console.log(replayText(result, flags.shrink ?? false));
  if (flags.editor !== undefined && result.failure !== null) process.exitCode = EXIT.failed;
}

export function define(command: Command): void {
  command
    .argument('<run>', 'a run folder or a baseline')
    .requiredOption('--step <n>', "the step, from 1; 0 is the editor's own prediction", wholeNumberFrom(0))
    .requiredOption('--out <dir>', 'a new or empty folder, or that of an earlier replay')
    .option('--suite <file>', 'a suite that says where the inputs are, if they have moved')
    .option('--json', 'print the result as JSON')
    .optionsGroup('The trial, where there are several:')
    .option('--case <name>', 'its case')
    .option('--user <name>', 'its user')
    .option('--seed <n>', 'its seed', wholeNumberFrom(Number.MIN_SAFE_INTEGER))
    .option('--trial-editor <name>', "its editor's name in the run")
    .optionsGroup('To have an editor answer the step, in place of the recorded result:')
    .option('--editor <spec>', "a built-in's name, a module's path, exec:COMMAND or another SPEC")
    .option('--editor-dir <dir>', 'the folder from which that path or command starts')
    .option('--option <option=value>', 'override a recorded option; repeats', optionAssignment)
    .option('--drop-option <option>', 'leave out a recorded option; repeats', repeated)
    .option('--history <steps>', 'the earlier steps to give it first, as in 3,7 or none (default: all)', steps)
    .option('--shrink', 'find the fewest earlier steps that lead to the same fault')
    .option('--debug', 'give an exec: editor no time-out, and this terminal for a debugger')
    .action(repeat);
}
