import { z } from 'zod';
import { DEFAULTS } from '../probes/metamorphic/defaults.js';
import { resultsSchema } from '../probes/metamorphic/stored.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';
import { probeShape } from './probe-options.js';

const share = z.number().min(0).max(1).optional();

export const metamorphOptions = new Options(
  {
    ...probeShape,
    pictures: z.string().optional().describe('A table of labelled pictures, on which classifiers are tested'),
    classifiers: z
      .array(z.string())
      .optional()
      .describe("In place of editors: each as [NAME=]SPEC, where SPEC is a module's path or exec:COMMAND ARGS…"),
    relations: z
      .array(z.string())
      .min(1)
      .optional()
      .describe(
        'Names of relations or families, and paths of modules; by default composite, which is all built-in ones',
      ),
    combine: z.boolean().optional().describe('Apply all image relations at once, and all object relations'),
    budget: z
      .int()
      .min(1)
      .max(DEFAULTS.mostBudget)
      .optional()
      .describe(`The most follow-up cases from one source; by default ${DEFAULTS.budget}`),
    max_wrong: share.describe(`The share of an edit's changed voxels that may differ; by default ${DEFAULTS.maxWrong}`),
    max_wrong_exact: share.describe('The same under an exact relation; by default 0'),
    keep: z.int().min(0).optional().describe('The most violations to save per relation and source; by default all'),
    junit: z.string().optional().describe('A file for JUnit XML'),
  },
  { maxWrong: 'max_wrong', maxWrongExact: 'max_wrong_exact' },
);

export const METAMORPH = new WorkflowSchema('metamorph', metamorphOptions, resultsSchema);

export type MetamorphOptions = Given<typeof metamorphOptions>;
export type MetamorphResult = Returned<typeof resultsSchema>;
