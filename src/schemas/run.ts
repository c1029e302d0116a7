// The workflows that write a run folder, or say what they would write.
import { z } from 'zod';
import type { Progress } from '../execution/run-writer.js';
import { measureRankingSchema } from '../gate/ranking-schema.js';
import { settingsSchema } from '../runs/settings.js';
import { callback, imagesOption, poolShape, warnOption } from './common.js';
import { summarySchema, trialFiguresSchema } from './figures.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';
import { caseSourceSchema } from './case-source.js';
import { suiteShape } from './suite-options.js';
import { verdictSchema } from './verdict.js';

/** The options of every workflow that simulates a suite into a folder. */
export const simulationShape = {
  ...suiteShape,
  ...poolShape,
  out: z.string().optional().describe('A new or empty folder; by default one under segsim-runs, named after the time'),
  images: imagesOption,
  onProgress: callback<(progress: Progress) => void>().describe('Called after each trial'),
};

export const runOptions = new Options({
  ...simulationShape,
  resume: z.boolean().optional().describe('Continue the run in out, if it has the same inputs and settings'),
  shard: z
    .strictObject({ index: z.number(), count: z.number() })
    .optional()
    .describe('Run only this part of the trials, counted from 1. merge joins the parts'),
  queue: z.string().optional().describe('The URL of a Redis or Valkey server, whose workers do the trials'),
});

export const demoOptions = new Options({
  out: simulationShape.out,
  onProgress: simulationShape.onProgress,
  warn: warnOption,
});

export const mergeOptions = new Options({
  out: z.string().describe('A new or empty folder'),
  images: imagesOption,
  warn: warnOption,
});

const runResult = z.object({
  folder: z.string(),
  report: z.string().describe('The page. A shard that gets no trial writes none'),
  settings: settingsSchema,
  passed: z.boolean().describe('No editor failed, and every requirement is met'),
  summary: z.array(summarySchema).describe('One for each editor with each user'),
  trials: z.array(trialFiguresSchema),
  ranking: z.array(measureRankingSchema).describe('Empty for a single editor'),
  requirements: verdictSchema
    .nullable()
    .describe("The verdict of the suite's require, which a failed editor fails too; null without one"),
});

const listing = z.object({
  cases: z.array(caseSourceSchema).describe('For a shard, the cases that it reads'),
  editors: z.array(z.string()),
  unstarted: z.array(z.string()).describe('The editors that failed to start'),
  users: z.array(z.string()),
  seeds: z.array(z.int()),
  steps: z.int(),
  trials: z.int().describe('For a run that is resumed, those that are left'),
});

export const RUN = new WorkflowSchema('run', runOptions, runResult);
export const LIST_RUN = new WorkflowSchema('listRun', runOptions, listing);
export const DEMO = new WorkflowSchema('demo', demoOptions, runResult);
export const MERGE = new WorkflowSchema('merge', mergeOptions, runResult);

export type RunOptions = Given<typeof runOptions>;
export type DemoOptions = Given<typeof demoOptions>;
export type MergeOptions = Given<typeof mergeOptions>;
export type RunResult = Returned<typeof runResult>;
export type Listing = Returned<typeof listing>;
