// hunt.json, in each format that segsim has written. A released format's schema never changes, and so it spells out
// its gestures and views.
import { z } from 'zod';
import { readStored, writeStored } from '../stored-json.js';

const change = z.object({ before: z.number().nullable(), after: z.number().nullable() });

const find1 = z.object({
  number: z.int().describe('From 1'),
  id: z.string().regex(/^[\da-f]+$/),
  case: z.string(),
  saved_as: z.string().describe("The case's name in the hunt's run, and in a suite that the find is saved into"),
  editor: z.string(),
  seed: z.int(),
  step: z.int(),
  input: z
    .object({
      kind: z.enum(['sketch', 'click', 'scribble', 'box', 'lasso']),
      intent: z.enum(['add', 'remove']),
      view: z.enum(['axial', 'coronal', 'sagittal']),
      slice: z.int(),
    })
    .nullable(),
  repeats: z.boolean().describe('Whether it did harm again in a fresh session. The figures are from that session'),
  failure: z.string().nullable(),
  jaccard: change,
  hausdorff: change,
  replay: z.string().describe('The command that shows it'),
});

const hunt1 = z.object({
  settings: z.object({
    budget: z.int().describe('The most edits on one case'),
    steps: z.int().describe("The most masks, along the user's way, on which inputs are tried"),
    jitterMm: z.number(),
    margins: z
      .object({ jaccard: z.number(), hausdorff: z.number() })
      .describe('An edit is harmful where it loses more than one of these'),
  }),
  edits: z.int().describe('The edits of all searches'),
  harmful: z.int().describe('On how many errors an edit was harmful'),
  finds: z.array(find1).readonly(),
  failures: z
    .array(z.object({ case: z.string(), editor: z.string(), user: z.string(), seed: z.int(), message: z.string() }))
    .readonly()
    .describe('Searches that ended early for a reason that no find repeats, such as a case that did not open'),
});

const find2 = find1.extend({
  input: find1.shape.input
    .unwrap()
    .extend({ kind: z.enum(['sketch', 'click', 'scribble', 'box', 'lasso', 'box3d']) })
    .nullable(),
  label: z.int().nullable().describe('In a label map, the label that was being corrected'),
  harmed_label: z.int().nullable().describe('The label that lost most. jaccard and hausdorff are its own'),
});

export const huntedSchema = hunt1.extend({ finds: z.array(find2).readonly() });

export type Find = Readonly<z.output<typeof find2>>;
export type Hunted = Readonly<z.output<typeof huntedSchema>>;
export type HuntSettings = Hunted['settings'];
export type HarmMargins = HuntSettings['margins'];

const FORMATS: readonly z.ZodType<Hunted>[] = [
  hunt1.transform((old) => ({
    ...old,
    finds: old.finds.map((find) => ({ ...find, label: null, harmed_label: null })),
  })),
  huntedSchema,
];

export const readHunt = (file: string): Hunted => readStored(file, FORMATS, 'Name a folder that `segsim hunt` wrote.');

export const writeHunt = (file: string, hunted: Hunted): void => writeStored(file, FORMATS.length, hunted);
