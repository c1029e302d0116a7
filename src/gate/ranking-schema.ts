// The ranking of several editors, as `run --json` prints it.
import { z } from 'zod';
import { GATED_MEASURES } from './scores.js';

const differenceSchema = z.object({
  editor: z.string(),
  other: z.string(),
  cases: z.int().describe('The cases on which both have a value'),
  difference: z.number().nullable().describe('The mean over cases of editor minus other'),
  interval: z
    .tuple([z.number(), z.number()])
    .nullable()
    .describe('Of the difference, corrected for the number of comparisons; null under two cases'),
  p: z.number().nullable().describe('Two-sided, and corrected likewise'),
  better: z.string().nullable().describe('The better of the two, or null for a tie'),
});

export const measureRankingSchema = z.object({
  measure: z.enum(GATED_MEASURES),
  editors: z
    .array(z.object({ editor: z.string(), rank: z.int(), mean: z.number().nullable() }))
    .describe("Best first. An editor's rank is one more than the number of those that are clearly better"),
  differences: z.array(differenceSchema),
});
