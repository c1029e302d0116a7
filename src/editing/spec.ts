// From what the user wrote for an editor to how it is started.
import { existsSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { quote } from 'shlex';
import { InputError, suggest } from '../base/input-error.js';
import { commandAfter } from './command.js';
import type { LaunchSettings } from './kind.js';
import { EDITOR_KINDS, type EditorLaunch } from './kinds.js';
import { EXEC } from './kinds/exec.js';
import { BUILT_IN_EDITORS } from './kinds/module.js';

export { BUILT_IN_EDITORS };

/** The words of `exec:COMMAND ARGS…`, whose program is checked to exist. Null for any other kind of spec. */
export const execCommand = (spec: string, cwd: string): string[] | null => commandAfter(EXEC, spec, cwd);

/** Paths and commands start from `baseDir`. */
export function resolveEditor(spec: string, baseDir: string, settings: LaunchSettings = {}): EditorLaunch {
  const cwd = resolve(baseDir);
  for (const kind of Object.values(EDITOR_KINDS)) {
    const launch = kind.resolve(spec, cwd, settings);
    if (launch) return launch;
  }
  throw new InputError({ problem: `there is no editor "${spec}"`, remedy: remedyFor(spec, cwd) });
}

function remedyFor(spec: string, cwd: string): string {
  if (/^https?:\/\//i.test(spec)) return "Put the server's kind before its URL: nninteractive:URL or monailabel:URL.";
  const path = resolve(cwd, spec);
  const isFile = existsSync(path) && statSync(path).isFile();
  const asProgram = extname(spec) === '.py' && !/\s/.test(spec) ? `python3 ${spec}` : spec;
  return isFile || (/[\s./]/.test(spec) && !/^[\w-]{2,}:/.test(spec))
    ? `Give a .js or .ts module, or run a program with --editor ${quote(EXEC + asProgram)}.`
    : `${suggest(spec, BUILT_IN_EDITORS)} Or give a module's path, exec:COMMAND, nninteractive:URL, monailabel:URL or cvpr2025:COMMAND.`;
}
