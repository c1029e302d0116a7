// The figures of a trial, and their means over trials. docs/measures.md defines them.
import { z } from 'zod';

export const trialKeyShape = { case: z.string(), editor: z.string(), user: z.string(), seed: z.int() };

export const partialMeanSchema = z.object({
  mean: z.number().nullable().describe('Of the values that exist'),
  missing: z.int().describe('How many do not'),
});

const value = z.number().nullable();

const byMeasure = <Value extends z.ZodType>(
  each: Value,
): z.ZodObject<Record<'jaccard' | 'dice' | 'hausdorff', Value>> =>
  z.object({ jaccard: each, dice: each, hausdorff: each });

type Course<Value extends z.ZodType> = Record<'start' | 'at_5' | 'final' | 'auc', ReturnType<typeof byMeasure<Value>>>;

const courseShape = <Value extends z.ZodType>(each: Value): Course<Value> => ({
  start: byMeasure(each).describe('Of the initial mask'),
  at_5: byMeasure(each).describe('After 5 steps, or at the end of a shorter trial'),
  final: byMeasure(each).describe('After the last step'),
  auc: byMeasure(each).describe("The mean over steps 1 to the run's limit"),
});

type Clicks<Value extends z.ZodType> = z.ZodOptional<
  z.ZodObject<Record<'noc' | 'dice_auc' | 'nsd_auc' | 'dice_final' | 'nsd_final', Value>>
>;

const clicks = <Value extends z.ZodType>(each: Value): Clicks<Value> =>
  z
    .object({
      noc: each.describe("The clicks to the target, where a miss counts as the run's step limit"),
      dice_auc: each.describe('The area under Dice over clicks 1 to 5, from 0 to 4; null in a shorter run'),
      nsd_auc: each.describe('The same for the surface Dice'),
      dice_final: each.describe('Dice after 5 clicks'),
      nsd_final: each.describe('The surface Dice after 5 clicks'),
    })
    .optional()
    .describe('Absent unless the user clicks');

const setback = z.object({
  step: z.int(),
  measure: z.enum(['jaccard', 'hausdorff']),
  before: z.number(),
  after: value.describe('Null where the step emptied the mask'),
});

const effort = z.object({
  stroke_mm: z.number(),
  slice_changes: z.number(),
  view_changes: z.number(),
  seconds: z.number().describe("The user's own time, without the wait for the editor"),
});

export const trialFiguresSchema = z.object({
  ...trialKeyShape,
  stop: z.enum([
    'perfect',
    'target-reached',
    'step-limit',
    'stuck',
    'time-limit',
    'finished',
    'unfinished',
    'editor-failed',
    'editor-timeout',
  ]),
  failure: z.string().nullable().describe('Why the editor failed'),
  ...courseShape(value),
  steps_to_target: z.int().nullable().describe('The first step at or above the target; null for a miss'),
  steps_to_target_capped: z.int().describe("The same, where a miss counts as the run's step limit"),
  seconds_to_target: value.describe("The user's seconds up to that first step; null for a miss"),
  steps_to_acceptance: z
    .int()
    .nullable()
    .optional()
    .describe("The first step that the run's oracles accept; null for a miss, and absent without an oracle"),
  steps_to_acceptance_capped: z.int().optional().describe("The same, where a miss counts as the run's step limit"),
  seconds_to_acceptance: value.optional().describe("The user's seconds up to that step"),
  setbacks: z.object({ count: z.int(), worst: setback.nullable() }),
  effort: effort.describe('What the whole trial cost the user'),
  clicks: clicks(value),
  waiting_seconds: z.number().describe('The time of all edits together'),
  editor_ms: value.describe('The median time of an edit'),
});

export const summarySchema = z
  .object({
    editor: z.string(),
    user: z.string(),
    trials: z.int(),
    failures: z.int(),
    ...courseShape(partialMeanSchema),
    steps_to_target: partialMeanSchema.describe('Of the trials that reached the target; the others are missing'),
    steps_to_target_capped: z.number().describe("Of all trials, where a miss counts as the run's step limit"),
    seconds_to_target: partialMeanSchema.describe('Of the trials that reached the target'),
    seconds_to_target_capped: value.describe(
      "Of all trials, where a miss counts as the run's longest trial with this user; null if none ran to its limit",
    ),
    steps_to_acceptance: partialMeanSchema.optional(),
    steps_to_acceptance_capped: z.number().optional(),
    seconds_to_acceptance: partialMeanSchema.optional(),
    seconds_to_acceptance_capped: value.optional(),
    setbacks: z.object({ count: z.int(), worst: setback.extend({ case: z.string(), seed: z.int() }).nullable() }),
    effort,
    clicks: clicks(partialMeanSchema),
    waiting_seconds: z.number(),
    editor_ms: value,
  })
  .describe('The means over the trials of one editor with one user');

export type Setback = Readonly<z.output<typeof setback>>;
export type TrialFigures = Readonly<z.output<typeof trialFiguresSchema>>;
export type Summary = Readonly<z.output<typeof summarySchema>>;
