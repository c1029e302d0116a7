// A command in a SPEC: its words, and the script that it runs.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, relative, resolve } from 'node:path';
import { split } from 'shlex';
import { isModulePath } from '../base/files.js';
import { InputError, messageOf } from '../base/input-error.js';

export interface Command {
  readonly command: readonly string[];
  readonly cwd: string;
}

const isScript = (word: string): boolean =>
  /^\S.{0,210}$/.test(word) && (isModulePath(word) || /\.(py|sh|r|jl|m)$/i.test(word));
/** One in a project's own environment differs from machine to machine. */
const INTERPRETER = /[/\\](python|pypy|node|java|julia|Rscript)[\d.]*(\.exe)?$/i;
const MOST_HASHED_BYTES = 256 * 2 ** 20;

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function requireProgram(program: string, cwd: string, line: string): void {
  // Windows has rules of its own for finding a program, and applies them when it starts one.
  if (process.platform === 'win32') return;
  const isPath = program.includes('/');
  const folders = isPath ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  if (folders.some((folder) => isExecutable(resolve(cwd, folder, program)))) return;
  const [windowsPath] = /^[^\s'"]*\\\w\S*/.exec(line.trim()) ?? [];
  if (windowsPath) {
    const remedy = 'Only on Windows does a backslash separate folders. Write / in its place.';
    throw new InputError({ problem: `the program "${windowsPath}" is not in ${cwd}`, remedy });
  }
  const file = resolve(cwd, program);
  if (isPath && existsSync(file)) {
    const remedy = 'Make it so with chmod +x, or put its interpreter before it.';
    throw new InputError({ file, problem: 'the program is not executable', remedy });
  }
  const remedy = existsSync(file)
    ? `Write ./${program} for the file in ${cwd}.`
    : 'Install it or give its path. No shell runs the command, so ~, $NAME and NAME=value are taken as they stand.';
  throw new InputError({ problem: `the program "${program}" is not ${isPath ? `in ${cwd}` : 'on the PATH'}`, remedy });
}

/** Splits a command as a POSIX shell does. On Windows a backslash separates folders, so there it escapes nothing. */
export function wordsOf(line: string, platform: NodeJS.Platform = process.platform): string[] {
  const doubled = (part: string): string => (part.startsWith("'") ? part : part.replaceAll('\\', '\\\\'));
  try {
    return split(platform === 'win32' ? line.replace(/'[^']*'|"[^"]*"|[^'"]+/g, doubled) : line);
  } catch (error) {
    const problem = `the command "${line}" cannot be split into words (${messageOf(error)})`;
    throw new InputError({ problem, remedy: 'Close its quotes.' });
  }
}

/** The words of a command line, whose program is checked to exist. `after` is what precedes it, for a message. */
export function commandOf(line: string, cwd: string, after: string): string[] {
  const command = wordsOf(line);
  if (!command[0]) throw new InputError({ problem: `no command follows "${after}"`, remedy: 'Add one.' });
  requireProgram(command[0], cwd, line);
  return command;
}

/** The command after a prefix such as `exec:`. Null for a SPEC without the prefix. */
export const commandAfter = (prefix: string, spec: string, cwd: string): string[] | null =>
  spec.startsWith(prefix) ? commandOf(spec.slice(prefix.length), cwd, prefix) : null;

/** Refuses a command such as `python3 tool.py` whose script is not there. */
function requireScript({ command, cwd }: Command): void {
  const script = command.slice(1).find((word) => !word.startsWith('-'));
  if (script === undefined || /\s/.test(script) || !isScript(script) || existsSync(resolve(cwd, script))) return;
  const remedy = "A command starts in its suite's folder, and no shell expands ~ or $NAME.";
  throw new InputError({ file: resolve(cwd, script), problem: 'there is no such script', remedy });
}

/** The command's first script, or a program such as `./tool`. */
function scriptOf({ command, cwd }: Command): string | undefined {
  const ownProgram = command
    .slice(0, 1)
    .filter((word) => /[/\\]/.test(word) && !isAbsolute(word) && !INTERPRETER.test(word));
  return [...command.filter(isScript), ...ownProgram]
    .map((word) => resolve(cwd, word))
    .find((file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MOST_HASHED_BYTES;
    });
}

/** What all kinds of editor that run a command have in common. A program may hold a GPU, so one runs at a time. */
export const commandTraits = {
  defaultJobs: 1,
  describe: ({ command }: Command): string => command.join(' '),
  script: scriptOf,
  arguments: ({ command }: Command): string[] => command.slice(1).map((word) => basename(word)),
  explainFailure: requireScript,
  replay: ({ cwd }: Command, spec: string): { spec: string; folder: string } => ({ spec, folder: relative('.', cwd) }),
};
