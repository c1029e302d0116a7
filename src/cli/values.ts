// Parsers for the values of flags. Commander adds the flag's name to what they throw.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';

function parser(isValid: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (!Number.isFinite(value) || !isValid(value)) throw new InvalidArgumentError(`Give ${expected}.`);
    return value;
  };
}

const rangeText = (least: number, most: number): string =>
  most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;

export const anyNumber = parser(() => true, 'a number');

export const positiveNumber = parser((value) => value > 0, 'a number above 0');

export const numberFrom = (least: number, most = Infinity): ((text: string) => number) =>
  parser((value) => value >= least && value <= most, `a number ${rangeText(least, most)}`);

export const wholeNumberFrom = (least: number, most = Infinity): ((text: string) => number) =>
  parser(
    (value) => Number.isSafeInteger(value) && value >= least && value <= most,
    `a whole number ${rangeText(least, most)}`,
  );

/** A file that is written at the end of long work, so what is wrong with its path has to show at the start. */
export function fileToWrite(text: string): string {
  if (existsSync(text) && statSync(text).isDirectory())
    throw new InvalidArgumentError('This is a folder. Name a file.');
  let folder = dirname(resolve(text));
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(`${folder}/`, constants.W_OK);
  } catch {
    throw new InvalidArgumentError(`${folder} is no folder that can be written to. Choose another path.`);
  }
  return text;
}

/** For a flag that people expect to repeat, and whose earlier values would be dropped unseen. */
export const once =
  <Value>(parse: (text: string) => Value, remedy: string) =>
  (text: string, earlier?: Value): Value => {
    if (earlier !== undefined) throw new InvalidArgumentError(`This flag is given twice. ${remedy}`);
    return parse(text);
  };

/** For a flag that may be given several times. */
export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

/** Commander's `stopAt` for `--stop-at` is the option `stop_at`. The workflow's schema checks the values. */
export const optionsOfFlags = (flags: object): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(flags).map(([key, value]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]),
  );
