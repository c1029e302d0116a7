// The JSON files that probes store. Each states its format's version, from 1, under the key `format`.
import { z } from 'zod';
import { readText, writeWhole } from '../base/files.js';
import { InputError, messageOf } from '../base/input-error.js';
import { checked } from '../formats/yaml.js';

const LIMIT_MB = 64;

export const writeStored = (file: string, format: number, content: object): void =>
  writeWhole(file, `${JSON.stringify({ format, ...content }, null, 2)}\n`);

/** `formats` has a schema for each version, oldest first, whose output is today's form. */
export function readStored<Content>(file: string, formats: readonly z.ZodType<Content>[], remedy: string): Content {
  const text = readText(file, LIMIT_MB);
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch (error) {
    throw new InputError({ file, problem: `the file is damaged (${messageOf(error)})`, remedy });
  }
  const { format } = checked(z.object({ format: z.int().min(1) }), stored, remedy, () => file);
  if (format <= formats.length) return checked(formats[format - 1], stored, remedy, () => file);
  throw new InputError({
    file,
    problem: `it has format ${format}, which is of a newer segsim`,
    remedy: 'Update segsim.',
  });
}
