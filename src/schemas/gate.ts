// The workflows that give the gate's verdict.
import { z } from 'zod';
import { gateOverridesSchema } from '../suites/gate-keys.js';
import { imagesOption, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';
import { simulationShape } from './run.js';
import { verdictSchema } from './verdict.js';

const { expect, by } = gateOverridesSchema.shape;

const judgingShape = {
  margins: gateOverridesSchema.optional().describe("Keys of the suite's gate, each of which overrides that one key"),
  expect,
  by,
};

export const compareOptions = new Options({
  ...judgingShape,
  suite: z.string().optional().describe('A suite file, whose gate sets the margins'),
  gate: gateOverridesSchema.optional().describe("In place of that suite's gate"),
  oracle: z
    .string()
    .optional()
    .describe("A learned oracle's model, or paper, to judge each last mask beside the base's"),
  report: z.string().optional().describe('Where to write a page on both runs and the verdict'),
  images: imagesOption,
  warn: warnOption,
});

export const testOptions = new Options({
  ...simulationShape,
  ...judgingShape,
  baseline: z.string().optional().describe("The baseline's folder. Without one, only the suite's require is checked"),
  update: z.boolean('give true or false').optional().describe('Make this run the baseline'),
  base_editor: z.string().min(1).optional().describe('The version that made the baseline, as a SPEC'),
  accept: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('The id of a finding, or several, to record in the baseline as accepted'),
  reason: z.string().optional().describe('Why those findings are accepted'),
});

const testResult = verdictSchema.extend({
  folder: z.string().describe('The run that was judged'),
  report: z.string(),
  updated: z.boolean().describe('The run is now the baseline. The verdict is then that of its requirements alone'),
  replaced: verdictSchema
    .nullable()
    .describe('After an update, the verdict by the baseline that was replaced; null where nothing was compared'),
});

export const COMPARE = new WorkflowSchema('compare', compareOptions, verdictSchema);
export const TEST_SUITE = new WorkflowSchema('testSuite', testOptions, testResult);
export const ASSERT_NO_REGRESSION = new WorkflowSchema('assertNoRegression', testOptions, testResult);

export type CompareOptions = Given<typeof compareOptions>;
export type TestOptions = Given<typeof testOptions>;
export type TestResult = Returned<typeof testResult>;
