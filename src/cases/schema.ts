// The `cases` key of a suite.
import { z } from 'zod';
import { answersTo, CONVENTIONS, type Assumptions, type Question } from '../formats/conventions.js';
import { FLAW_KINDS } from './flaws.js';
import { hasSeveralLabels, SHAPES } from './phantom.js';

const path = z.string().min(1);
export const labelSchema = z.union([z.int(), z.string().min(1)]);

const answers = (Object.keys(CONVENTIONS) as Question[]).map((key) => [key, z.enum(answersTo(key)).optional()]);

export const assumeSchema = z
  .strictObject(Object.fromEntries(answers))
  .describe('Overrules what readers choose where a file is ambiguous. inspect shows their choices.') as z.ZodType<
  Assumptions,
  Assumptions
>;

export const labelsSchema = z.union([labelSchema, z.array(labelSchema).min(1)]);
export const startSchema = z.enum(['initial', 'editor']);

const tagName = z.string().min(1);
const images = z.record(z.string().min(1), path).refine((named) => Object.keys(named).length > 0, 'it names no image');

export const flawsSchema = z.strictObject({
  severity: z.number().min(0).max(1).optional().describe('From 0 (none) to 1 (gross). Default 0.5.'),
  seed: z.int().optional().describe('Each seed gives other flaws. Default 0.'),
  kinds: z.array(z.enum(FLAW_KINDS)).min(1).optional().describe('Which flaws to make. Default: all.'),
  like: z.string().min(1).optional().describe('Make the flaws of the case with this name. Default: its own.'),
});

export const generateSchema = z.strictObject({
  shape: z.enum(SHAPES).optional().describe('What the case shows. Default lesion.'),
  seed: z.int().optional().describe('Each seed gives another object. Default 0.'),
  small: z.boolean().optional().describe('The same scene in an eighth of the voxels.'),
});

const entry = z.strictObject({
  name: z
    .string()
    .min(1)
    .optional()
    .describe("The case's name. For a pattern, a table or a data set, a prefix of its cases' names."),
  reference: path.optional().describe('The right mask. With {case} or * in it, a pattern that finds many cases.'),
  image: z
    .union([path, images])
    .optional()
    .describe(
      "The scan: a file or a DICOM folder, or several by name. In a pattern, {case} stands for the reference's. With a table, the column of each.",
    ),
  initial: path.optional().describe('The mask to correct. Without it or flaws, the mask starts empty.'),
  table: path
    .optional()
    .describe('A CSV file of cases, with the columns reference and, as needed, name, image, initial, label.'),
  dataset: path.optional().describe('The folder of a Decathlon or nnU-Net data set.'),
  split: z.enum(['train', 'test']).optional().describe("The data set's labelsTr (the default) or labelsTs."),
  predictions: path.optional().describe('A folder of initial masks for the data set, named as its references.'),
  channel: z
    .union([z.int().min(0), z.enum(['all'])])
    .optional()
    .describe("The data set's channel, or the volume of a 4D NIfTI image, from 0; or all."),
  unpaired: z
    .enum(['error', 'skip'])
    .optional()
    .describe('What to do with a found file that has no partner. Default error.'),
  generate: generateSchema.optional().describe('A generated CT-like case, which needs no files.'),
  flaws: flawsSchema.optional().describe('Makes the initial mask from the reference, by adding flaws.'),
  label: labelsSchema
    .optional()
    .describe("A label's number, a segment's name, or numbers joined by +. A list, or all, makes a case of each."),
  together: z.boolean().optional().describe('Correct the labels in one trial, as a label map.'),
  objects: z.boolean().optional().describe('Make a case of each connected part of the reference.'),
  object: z.int().min(1).optional().describe('Correct only this connected part, from 1 for the largest.'),
  start: startSchema
    .optional()
    .describe("Whether step 0 is the initial mask (the default) or the editor's own prediction."),
  tags: z
    .union([z.record(tagName, z.union([z.string(), z.number(), z.boolean()])), z.array(tagName)])
    .optional()
    .describe('Values by which cases are grouped, such as { organ: liver }. For a table, the columns that hold them.'),
  seg_label: labelSchema.optional().describe("The label in the initial mask, where it is not the reference's."),
  threshold: z.number().optional().describe('In a file of probabilities, foreground is at least this.'),
  resample: z.boolean().optional().describe('Resample a mask on another lattice, by nearest neighbour.'),
  assume: assumeSchema.optional(),
});

export type CaseEntry = z.infer<typeof entry>;

const FOR_ALL = ['name', 'flaws', 'tags', 'together', 'objects', 'object', 'start'];
const FOR_FILES = ['label', 'seg_label', 'threshold', 'resample', 'assume', 'channel'];

/** The keys that say where cases come from, each with those that go with it besides those in `FOR_ALL`. */
const COMPANIONS: Record<string, readonly string[]> = {
  reference: ['image', 'initial', 'unpaired', ...FOR_FILES],
  table: ['image', ...FOR_FILES],
  dataset: ['split', 'predictions', 'unpaired', ...FOR_FILES],
  generate: ['label'],
};

const checkedEntry = entry.superRefine((value, context) => {
  const refuse = (message: string, ...at: string[]): void => context.addIssue({ code: 'custom', message, path: at });
  const keys = Object.entries(value).flatMap(([key, set]) => (set === undefined ? [] : key));
  const origin = keys.find((key) => key in COMPANIONS);
  if (!origin) return refuse(`a case needs one of: ${Object.keys(COMPANIONS).join(', ')}`);
  const fitting = [origin, ...FOR_ALL, ...COMPANIONS[origin]];
  for (const key of keys.filter((set) => !fitting.includes(set))) refuse(`"${key}" does not go with "${origin}"`, key);
  if (value.tags && origin !== 'table' && Array.isArray(value.tags))
    refuse('only a table has columns to list; write tags as in { organ: liver }', 'tags');
  if (origin === 'table' && typeof value.image === 'string')
    refuse('with a table, "image" names the column of each channel, as in { flair: flair_file }', 'image');
  if (typeof value.image === 'object' && typeof value.channel === 'number')
    refuse('"channel" picks one image, and "image" names several', 'channel');
  if (value.generate && value.label !== undefined && !hasSeveralLabels(value.generate))
    refuse('"label" does not go with "generate", but for the shape abdomen', 'label');
  if (value.flaws && (value.initial ?? value.predictions))
    refuse('"flaws" makes the initial mask, and one is given too', 'flaws');
});

export const casesSchema = z
  .union([z.array(checkedEntry).min(1), checkedEntry])
  .describe('The cases: a list of entries, or one. An entry is one case, a pattern, a table or a data set.');

export type Cases = CaseEntry | readonly CaseEntry[];
