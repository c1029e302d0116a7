import { z } from 'zod';
import { MASK_RESPELLINGS, maskShape, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

export const inspectOptions = new Options(
  {
    ...maskShape,
    image: z
      .string()
      .optional()
      .describe('The scan that an RTSTRUCT or SEG was drawn on, or onto which resample brings a mask'),
    warn: warnOption,
  },
  MASK_RESPELLINGS,
);

const numbers = z.array(z.number());

const convention = z.object({
  question: z.string().describe('Its key in the option assume'),
  answer: z.string(),
  meaning: z.string().describe('What that answer means'),
  reason: z.string().describe('Why it was chosen'),
  flags: z.array(z.string()).describe('The flags that give the other answers'),
});

const inspection = z
  .object({
    size: numbers,
    spacing: numbers,
    origin: numbers,
    direction: numbers.describe('Nine numbers, row by row; each column is an axis'),
    labels: z
      .record(z.string(), z.int())
      .describe('The voxels of each label, or of each segment by its name. None where the values are no labels'),
    segments: z.array(z.object({ label: z.number(), name: z.string().optional(), voxels: z.int() })),
    values: z
      .object({ min: z.number(), max: z.number(), mean: z.number() })
      .optional()
      .describe('Of a file that holds a value for each voxel'),
    conventions: z.array(convention).optional().describe('How the file was read, where it is ambiguous'),
  })
  .describe('A file in its own axes, in LPS and mm as in ITK');

export const INSPECT = new WorkflowSchema('inspect', inspectOptions, inspection);

export type InspectOptions = Given<typeof inspectOptions>;
export type Inspection = Returned<typeof inspection>;
