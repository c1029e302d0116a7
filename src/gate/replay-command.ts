import { join } from 'shlex';
import type { EditorOptions } from '../editing/contract.js';
import { replayLaunch } from '../editing/kinds.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import type { Finding, Place, Verdict } from './verdict.js';

/** Where a finding's step is stored, as the user would type it. */
export interface ReplaySource {
  readonly run: string;
  /** What else `replay` needs, such as `--suite` or `--editor`. */
  readonly flags?: readonly string[];
  /** The editor's name in that run, where it is another. */
  readonly editor?: string;
}

/** A value that starts with a dash would be taken for a flag. */
const flag = (name: string, value: string | number): string[] =>
  String(value).startsWith('-') ? [`${name}=${value}`] : [name, String(value)];

export function replayCommand(place: Place, { run, flags = [], editor = place.editor }: ReplaySource): string {
  const trial = [flag('--case', place.case), flag('--user', place.user), flag('--seed', place.seed)];
  const step = [flag('--trial-editor', editor), flag('--step', place.step)];
  const folder = run.startsWith('-') ? `./${run}` : run;
  return join(['segsim', 'replay', folder, ...trial.flat(), ...step.flat(), ...flags, '--out', 'segsim-replay']);
}

/** The verdict with the command that repeats each finding. */
export function withReplay(verdict: Verdict, sourceOf: (finding: Finding) => ReplaySource): Verdict {
  const completed = (each: Finding): Finding =>
    each.example && each.example.step > 0 ? { ...each, replay: replayCommand(each.example, sourceOf(each)) } : each;
  return { ...verdict, findings: verdict.findings.map(completed), improvements: verdict.improvements.map(completed) };
}

/** The flags that make `replay` start this editor from the working folder, with its options in place of `recorded`. */
export function editorFlags(
  { spec, launch, info, options }: PlannedEditor,
  recorded: EditorOptions = options,
): string[] {
  const { spec: portable, folder } = replayLaunch(launch, spec);
  const changed = Object.keys({ ...recorded, ...options }).flatMap((key) => {
    const value = options[key] ?? info?.options?.[key];
    if (value === undefined) return info?.options ? [] : flag('--drop-option', key);
    return value === recorded[key] ? [] : flag('--option', `${key}=${value}`);
  });
  return [...flag('--editor', portable), ...(folder ? flag('--editor-dir', folder) : []), ...changed];
}
