// The options and the parts of results that several workflows have in common.
import { z } from 'zod';
import type { Warn } from '../base/input-error.js';
import { assumeSchema, labelSchema } from '../cases/schema.js';
import type { MaskOptions } from '../cases/source.js';

/** An option that only JavaScript can give. JSON Schemas leave it out. */
export const callback = <Callback>(): z.ZodOptional<z.ZodCustom<Callback, Callback>> =>
  z.custom<Callback>((value) => typeof value === 'function', 'expected a function').optional();

export const warnOption = callback<Warn>().describe('Receives each warning');

export const signalOption = z
  .custom<AbortSignal>((value) => value instanceof AbortSignal, 'expected an AbortSignal')
  .optional()
  .describe("Interrupts the work, which then rejects with the signal's reason");

export const imagesOption = z.boolean().optional().describe('False keeps all image data out of the page');

/** How mask files are read and matched. */
export const maskShape = {
  label: labelSchema.optional().describe("A label's number, a segment's name, numbers joined by +, or all"),
  seg_label: labelSchema.optional().describe("The label in the segmentation, where it is not the reference's"),
  threshold: z.number().optional().describe('In a file of probabilities, foreground is at least this'),
  resample: z.boolean().optional().describe('Resample a mask on another lattice, by nearest neighbour'),
  assume: assumeSchema.optional().describe('The convention to take where a file is ambiguous'),
};

export const MASK_RESPELLINGS = { segLabel: 'seg_label' } as const;

/** The same options as the readers of masks take them. */
export function maskOptionsOf(options: z.output<z.ZodObject<typeof maskShape>>): MaskOptions {
  const { label, seg_label, threshold, resample, assume } = options;
  return { label, segLabel: seg_label, threshold, resample, assume };
}

/** How many trials run at once. */
export const poolShape = {
  jobs: z.number().optional().describe('How many trials run at once; by default one per core, or one for a program'),
  memory: z
    .number()
    .optional()
    .describe("In MB: fewer trials run at once where they would need more; by default half of the machine's"),
  signal: signalOption,
};

export { partialMeanSchema, trialKeyShape } from '../runs/figures-schema.js';
