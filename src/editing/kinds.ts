// The kinds of editor, and all that other code may ask about a launch. Nothing else tests `launch.kind`.
import { InputError } from '../base/input-error.js';
import type { EditorKind } from './kind.js';
import { execKind } from './kinds/exec.js';
import { moduleKind } from './kinds/module.js';
import { pythonKind } from './kinds/python.js';
import { entryKind, monaiLabelKind, nnInteractiveKind } from './servers/kinds.js';

/** A SPEC is offered to them in this order. Modules come last, since a command may also end in `.js`. */
export const EDITOR_KINDS = {
  exec: execKind,
  python: pythonKind,
  nninteractive: nnInteractiveKind,
  monailabel: monaiLabelKind,
  cvpr2025: entryKind,
  module: moduleKind,
};

/** How to start an editor, with every path resolved. */
export type EditorLaunch = NonNullable<ReturnType<(typeof EDITOR_KINDS)[keyof typeof EDITOR_KINDS]['resolve']>>;

export const kindOf = ({ kind }: Pick<EditorLaunch, 'kind'>): EditorKind<EditorLaunch> => EDITOR_KINDS[kind];

/** How many trials of a kind run at once without `--jobs`. Infinity means one for each core. */
export const defaultJobs = (kind: EditorLaunch['kind']): number => kindOf({ kind }).defaultJobs;

/** The path, command or address by which a message names an editor. */
export const describeLaunch = (launch: EditorLaunch): string => kindOf(launch).describe(launch);

/** The name of an editor that does not start, and so cannot give one. */
export const fallbackName = (launch: EditorLaunch, spec: string): string => kindOf(launch).fallbackName?.(spec) ?? spec;

/** What tells two editors with one script apart, without the paths of one machine. */
export const launchArguments = (launch: EditorLaunch): readonly string[] => kindOf(launch).arguments?.(launch) ?? [];

/** What `replay` needs as `--editor` and `--editor-dir` to start an editor from the working folder. */
export const replayLaunch = (launch: EditorLaunch, spec: string): { spec: string; folder?: string } =>
  kindOf(launch).replay?.(launch, spec) ?? { spec };

/** The launch with which a debugger can stop in a step. */
export function debuggedLaunch(launch: EditorLaunch, step: number): EditorLaunch {
  const debugged = kindOf(launch).debugged?.(launch, step);
  if (debugged) return debugged;
  throw new InputError({ problem: '--debug is for exec: editors', remedy: 'Leave it out.' });
}
