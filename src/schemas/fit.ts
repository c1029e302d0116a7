import { z } from 'zod';
import { fitResult } from '../fit/result-schema.js';
import { warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

export const fitOptions = new Options({
  out: z
    .string()
    .min(1)
    .optional()
    .describe("The user's YAML file. The page is written beside it. By default neither is"),
  name: z.string().min(1).optional().describe("The fitted user's name; by default the file's, or fitted"),
  users: z.array(z.string()).min(1).optional().describe('Whose recordings to take; by default those of all users'),
  warn: warnOption,
});

export const FIT = new WorkflowSchema('fit', fitOptions, fitResult);

export type FitOptions = Given<typeof fitOptions>;
export type FitResult = Returned<typeof fitResult>;
