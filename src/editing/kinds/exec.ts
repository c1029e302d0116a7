// `exec:COMMAND ARGS…`: a program in any language that speaks the protocol of docs/editor-protocol.md.
import { delimiter } from 'node:path';
import { packageFile } from '../../base/package.js';
import { commandAfter, commandTraits, type Command } from '../command.js';
import { ANSWERS } from '../driver.js';
import { execDriver } from '../exec-driver.js';
import type { EditorKind } from '../kind.js';
import { Program } from '../program.js';

export const EXEC = 'exec:';

export interface ExecLaunch extends Command {
  readonly kind: 'exec';
}

/** Lets a Python editor import the helper without installing it. The user's own paths come first. */
function environment(): NodeJS.ProcessEnv {
  const paths = [process.env.PYTHONPATH, packageFile('editors/python')];
  return { ...process.env, PYTHONPATH: paths.filter(Boolean).join(delimiter) };
}

export const execKind: EditorKind<ExecLaunch> = {
  ...commandTraits,
  resolve(spec, cwd) {
    const command = commandAfter(EXEC, spec, cwd);
    return command && { kind: 'exec', command, cwd };
  },
  start({ command, cwd }, timeouts, log) {
    const launch = { role: 'the editor', command, cwd, env: environment(), answers: ANSWERS };
    return execDriver(new Program({ ...launch, channel: 'lines' }, log), timeouts);
  },
};
