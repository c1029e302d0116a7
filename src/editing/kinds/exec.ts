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
  /** The step in which a debugger is to stop. */
  readonly debugStep?: number;
}

/** Lets a Python editor import the helper without installing it. The user's own paths come first. */
function environment({ debugStep }: ExecLaunch): NodeJS.ProcessEnv {
  const paths = [process.env.PYTHONPATH, packageFile('editors/python')];
  const env = { ...process.env, PYTHONPATH: paths.filter(Boolean).join(delimiter) };
  if (debugStep === undefined) return { ...env, SEGSIM_DEBUG_STEP: undefined };
  return { PYTHONBREAKPOINT: 'segsim_debug.set_trace', ...env, SEGSIM_DEBUG_STEP: String(debugStep) };
}

export const execKind: EditorKind<ExecLaunch> = {
  ...commandTraits,
  resolve(spec, cwd) {
    const command = commandAfter(EXEC, spec, cwd);
    return command && { kind: 'exec', command, cwd };
  },
  start(launch, timeouts, log) {
    const { command, cwd } = launch;
    const hasTerminal = launch.debugStep !== undefined;
    const program = new Program(
      { role: 'the editor', command, cwd, env: environment(launch), answers: ANSWERS, channel: 'lines', hasTerminal },
      log,
    );
    if (hasTerminal) console.error(`The editor runs as process ${program.pid}, without a time-out.`);
    return execDriver(program, timeouts);
  },
  debugged: (launch, debugStep) => ({ ...launch, debugStep }),
};
