// Where a case comes from, as a listing shows it.
import { z } from 'zod';
import { assumeSchema, flawsSchema, generateSchema, labelSchema } from '../cases/schema.js';

const anySource = z.object({
  name: z.string(),
  label: labelSchema.optional(),
  together: z
    .array(z.object({ label: labelSchema, name: z.string().optional() }))
    .optional()
    .describe('The labels that are corrected in one trial. With the label all, any others in the files join them'),
  object: z.int().optional().describe('The connected part of the reference, from 1 for the largest'),
  start: z.literal('editor').optional(),
  flaws: flawsSchema.optional(),
  tags: z.record(z.string(), z.string()).optional(),
});

const fileSource = anySource.extend({
  reference: z.string(),
  image: z.string().optional(),
  channel: z.int().optional(),
  channels: z.array(z.object({ name: z.string(), image: z.string(), channel: z.int().optional() })).optional(),
  initial: z.string().optional(),
  segLabel: labelSchema.optional(),
  threshold: z.number().optional(),
  resample: z.boolean().optional(),
  assume: assumeSchema.optional(),
  labelName: z.string().optional().describe("A data set's name for the label"),
});

export const caseSourceSchema = z.union([fileSource, anySource.extend({ generate: generateSchema })]);
