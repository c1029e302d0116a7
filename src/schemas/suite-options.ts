// The options of every workflow that takes a suite.
import { z } from 'zod';
import { optionValue, suiteSchema } from '../suites/suite.js';
import { warnOption } from './common.js';

/** The keys of a suite. They override those in the file `suite`, and their paths start from the working folder. */
export const suiteShape = {
  ...suiteSchema.shape,
  suite: z.string().optional().describe('A suite file'),
  options: z
    .record(z.string(), z.union([optionValue, z.array(optionValue)]))
    .optional()
    .describe("Values for the editors' options, keyed OPTION or EDITOR.OPTION. A list makes a sweep"),
  warn: warnOption,
};
