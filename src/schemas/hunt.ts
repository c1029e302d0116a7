import { z } from 'zod';
import { huntedSchema } from '../probes/hunt/stored.js';
import { MAX_INACCURACY_MM } from '../user/schema.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';
import { probeShape } from './probe-options.js';

export const huntOptions = new Options(
  {
    ...probeShape,
    budget: z
      .int()
      .min(1)
      .max(1_000_000)
      .optional()
      .describe('The most edits for each case × editor × user × seed; by default 100'),
    jitter: z
      .number()
      .min(0)
      .max(MAX_INACCURACY_MM)
      .optional()
      .describe('How many mm a stroke may stray; by default 3'),
    max_loss: z.number().gt(0).max(1).optional().describe('An edit that loses more Jaccard is a find; by default 0.01'),
    max_rise: z.number().gt(0).optional().describe('So is one that adds more mm of Hausdorff distance; by default 1'),
    finds: z.int().min(1).max(1000).optional().describe('The most finds that are kept for each editor; by default 10'),
  },
  { maxLoss: 'max_loss', maxRise: 'max_rise' },
);

const huntResult = huntedSchema.extend({
  folder: z.string(),
  report: z.string().nullable().describe('Null without finds'),
});

export const saveFindsOptions = new Options({
  hunt: z.string().describe('The folder that hunt wrote'),
  suite: z.string().describe('The suite file. It is made where it is missing'),
  finds: z.array(z.int()).optional().describe('Their numbers; by default all that repeated'),
});

const savedFinds = z.object({
  added: z.array(z.string()).describe('The names of the new cases, without those that the suite had already'),
  scripts: z.string().describe('The folder of their scripts'),
  hasEditors: z.boolean().describe('Whether the suite names its editors'),
});

export const HUNT = new WorkflowSchema('hunt', huntOptions, huntResult);
export const SAVE_FINDS = new WorkflowSchema('saveFinds', saveFindsOptions, savedFinds);

export type HuntOptions = Given<typeof huntOptions>;
export type HuntResult = Returned<typeof huntResult>;
export type SaveFindsOptions = Given<typeof saveFindsOptions>;
export type SavedFinds = Returned<typeof savedFinds>;
