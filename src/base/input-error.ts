import { distance } from 'fastest-levenshtein';

export interface InputProblem {
  /** The file at fault, with `:line` where that is known. Absent for a flag or an argument. */
  readonly file?: string;
  /** The cause, in lower case and without a full stop. */
  readonly problem: string;
  /** What to do about it, as a sentence. */
  readonly remedy: string;
}

const describe = ({ file, problem, remedy }: InputProblem): string =>
  `${file === undefined ? '' : `${file}: `}${problem}. ${remedy}`;

/** One or more mistakes in what the user gave us. The command line prints the message and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly InputProblem[];

  constructor(problems: InputProblem | readonly InputProblem[]) {
    const list = 'problem' in problems ? [problems] : problems;
    super(list.map(describe).join('\n'));
    this.problems = list;
  }
}

/** Receives what is worth knowing about an input but does not stop the work. */
export type Warn = (message: string) => void;

export const quiet: Warn = () => undefined;

const letters = (name: string): string => [...name].sort().join('');

/** The valid name that a misspelt one is most like. Swapped letters count as one slip. */
export function nearestName(name: string, valid: readonly string[]): string {
  const remoteness = (other: string): number => distance(name, other) + distance(letters(name), letters(other)) / 2;
  return valid.reduce((best, other) => (remoteness(other) < remoteness(best) ? other : best));
}

/** The remedy for a misspelt name: the nearest valid one, and all of them. */
export const suggest = (name: string, valid: readonly string[]): string =>
  valid.length === 0
    ? 'Leave it out.'
    : `Did you mean "${nearestName(name, valid)}"? Choose from: ${valid.join(', ')}.`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
