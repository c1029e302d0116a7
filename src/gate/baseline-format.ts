// What a baseline stores beside its run: frozen for each version, and upgraded here on reading.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readText, writeWhole } from '../base/files.js';
import { manifestFile } from '../runs/layout.js';
import { requireKnownFormat, undamaged, type Run } from '../runs/open.js';
import type { Noises } from './noise.js';

const size = z.number().min(0);

const noise1 = z.object({
  editor: z.string(),
  changedShare: size,
  meanJaccard: size,
  meanGain: size,
  largestMm: size,
});

/** The further keys of run.json. A whole run folder has none of them, and format 1 has only `noise`. */
const extras = z.object({
  noise: z.array(noise1.extend({ largestJaccard: size.optional() })).default([]),
  editMs: z.array(z.object({ editor: z.string(), median: size })).default([]),
});

/** Format 1 recorded only the mean difference in jaccard. The largest is taken to be this many times that. */
const LARGEST_PER_MEAN = 10;

/** What a baseline knows of its editors, by their names in it. */
export interface EditorFacts {
  readonly noises: Noises;
  /** The median time of an edit. It stands apart from the trials, whose files an update leaves alone where it can. */
  readonly editMs: ReadonlyMap<string, number>;
}

export function editorFactsOf({ folder, manifest }: Run): EditorFacts {
  const { noise, editMs } = undamaged(manifestFile(folder), () => extras.parse(manifest));
  const noises = noise.map(({ editor, largestJaccard, ...rest }) => {
    return [editor, { ...rest, largestJaccard: largestJaccard ?? LARGEST_PER_MEAN * rest.meanJaccard }] as const;
  });
  return { noises: new Map(noises), editMs: new Map(editMs.map(({ editor, median }) => [editor, median])) };
}

export const storedFacts = ({ noises, editMs }: EditorFacts): z.output<typeof extras> => ({
  noise: [...noises].map(([editor, noise]) => ({ editor, ...noise })),
  editMs: [...editMs].map(([editor, median]) => ({ editor, median })),
});

const ACCEPTED_FORMAT = 1;
const ACCEPTED_LIMIT_MB = 16;

const accepted1 = z.object({
  format: z.literal(1),
  findings: z.array(
    z.object({
      id: z.string(),
      reason: z.string(),
      message: z.string(),
      step: z.int().nullable(),
      base: z.number().nullable(),
      new: z.number().nullable(),
    }),
  ),
});

/** A finding as it was when it was accepted. */
export type Acceptance = Readonly<z.output<typeof accepted1>['findings'][number]>;

export const acceptedFile = (folder: string): string => join(folder, 'accepted.json');

export function readAcceptances(folder: string): Acceptance[] {
  const file = acceptedFile(folder);
  if (!existsSync(file)) return [];
  return undamaged(file, () => {
    const json = JSON.parse(readText(file, ACCEPTED_LIMIT_MB)) as { format: number };
    requireKnownFormat(json.format, file, ACCEPTED_FORMAT);
    return accepted1.parse(json).findings;
  });
}

export const writeAcceptances = (folder: string, findings: readonly Acceptance[]): void =>
  writeWhole(acceptedFile(folder), `${JSON.stringify({ format: ACCEPTED_FORMAT, findings }, null, 2)}\n`);
