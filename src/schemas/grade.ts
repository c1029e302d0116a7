import { z } from 'zod';
import { gradesSchema } from '../oracles/graphic/grades-schema.js';
import { MASK_RESPELLINGS, maskShape, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

export const gradeOptions = new Options(
  {
    outputs: z.array(z.string()).min(1).describe('A folder of masks for each system'),
    references: z.string().describe('The folder of correct masks'),
    oracle: z.string().describe('The file of the oracle description'),
    raters: z
      .array(z.string())
      .optional()
      .describe("Each is a folder of another rater's masks, or a folder of such folders"),
    alpha: z
      .number()
      .gt(0)
      .optional()
      .describe('The threshold is this many times the largest distance between two raters; by default 1'),
    beta: z.number().min(0).max(1).optional().describe('The threshold is this share of the largest possible distance'),
    sweep: z.boolean().optional().describe('Add the pass rates over alpha, with raters, or else over beta'),
    out: z.string().optional().describe('Where to write the page: an .html file, or a folder for grades.html'),
    ...maskShape,
    warn: warnOption,
  },
  MASK_RESPELLINGS,
);

const gradeResult = gradesSchema.extend({
  warnings: z.array(z.string()).describe('What was doubtful in the input; the page shows these too'),
  page: z.string().optional().describe('The page, where one was written'),
});

export const GRADE = new WorkflowSchema('grade', gradeOptions, gradeResult);

export type GradeOptions = Given<typeof gradeOptions>;
export type GradeResult = Returned<typeof gradeResult>;
