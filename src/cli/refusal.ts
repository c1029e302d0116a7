import { CommanderError } from 'commander';
import type { z } from 'zod';
import { explainFileError } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import type { errorSchema } from '../schemas/error.js';
import { EXIT, printJson } from './output.js';

/** An input error as `--json` prints it. */
export function errorJson({ message, problems: found }: InputError): z.output<typeof errorSchema> {
  const problems = found.map(({ file, problem, remedy }) => ({ file: file ?? null, cause: problem, remedy }));
  return { error: { ...problems[0], message, problems } };
}

function usageError({ message }: CommanderError): InputError {
  const problem = message
    .replace(/^error: /, '')
    .replaceAll('\n', ' ')
    .replace(/\.$/, '');
  return new InputError({ problem, remedy: "The command's --help lists its arguments and flags." });
}

/** Prints a user's mistake and sets the exit code. Anything else is a fault of segsim, and is thrown on. */
export function printRefusal(thrown: unknown, json: boolean): void {
  const isUsage = thrown instanceof CommanderError;
  const error = isUsage ? usageError(thrown) : explainFileError(thrown);
  if (!(error instanceof InputError)) throw error;
  // Commander prints its own messages.
  if (!isUsage) console.error(error.message);
  if (json) printJson(errorJson(error));
  process.exitCode = EXIT.badInput;
}
