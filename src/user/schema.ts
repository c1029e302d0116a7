// The `users` key of a suite.
import { z } from 'zod';
import { GESTURES } from '../editing/contract.js';
import { VIEWS } from '../volume/view.js';
import { timeSchema } from './time.js';

export const MAX_INACCURACY_MM = 100;
/** The version of a user's file. */
export const USER_FORMAT = 1;

const weight = z.number().min(0);
const inaccuracy = z.number().min(0).max(MAX_INACCURACY_MM);
const chance = z.number().min(0).max(1);
const errorRule = z.enum(['volume', 'distance', 'largest', 'weighted', 'random']);
const sliceRule = z.enum(['volume', 'distance', 'first', 'random']);

export const weightsSchema = z
  .strictObject({
    alpha: weight.describe('Of size, or of distance; by default 1'),
    beta: weight.describe('Of compactness; by default 1.5'),
    gamma: weight.describe("Of nearness to the error's middle slice; by default 1"),
    view_reward: weight.describe("The share by which ratings in the previous step's view rise; by default 0.1"),
  })
  .partial();

const gesture = z.enum(GESTURES);

const gestureShares = z
  .partialRecord(gesture, z.number().gt(0))
  .refine((shares) => Object.keys(shares).length > 0, 'it needs at least one gesture');

export const budgetSchema = z.number().gt(0).max(1_000_000);

/** What a suite's entry and a module can both say. */
export const settingsSchema = z
  .strictObject({
    version: z.int().min(1).max(USER_FORMAT, 'this user is for a newer segsim').describe("The format of a user's file"),
    name: z.string().min(1).describe('Its name in the results'),
    base: z.string().min(1).describe('The named user whose parts it has where it sets none; by default volume'),
    error: errorRule.describe('Which error it corrects'),
    slice: sliceRule.describe('In which view and slice'),
    gesture: z
      .union([gesture, z.array(gesture).min(1), gestureShares])
      .describe('What it draws; of several, one at random, equally often or by their shares'),
    first: gesture.describe('The gesture with which it opens a trial, on the whole object or on each label'),
    worst_label_first: z.boolean().describe('Chooses only among the errors of the label with the lowest Dice'),
    inaccuracy: z
      .union([inaccuracy, z.array(inaccuracy).min(1).max(100)])
      .describe("The hand's standard deviation in mm; a list makes one user of each"),
    click_depth: z
      .number()
      .gt(0)
      .max(10)
      .describe("Clicks off centre, at about this multiple of the piece's mean depth"),
    click_miss: chance.describe('The chance that a click lands just beside the error'),
    scribble_length: z
      .number()
      .gt(0)
      .max(20)
      .describe("Scribbles wander, for about this many of the piece's longer sides"),
    slip: chance.describe('The chance of a slice beside the best; by default 0.2 with inaccuracy'),
    persistent: z.boolean().describe('Stays with an error until it is solved'),
    cautious: z
      .union([z.boolean(), chance])
      .describe('Undoes a step that lowered the Jaccard index: always, or with this chance'),
    stop_at: z.number().gt(0).max(1).describe('Stops at this Jaccard index'),
    stop_when_accepted: z.boolean().describe("Stops once the run's oracles accept the mask"),
    max_seconds: budgetSchema.describe('Stops before an action that would take it past this many seconds'),
    time: timeSchema.describe("The seconds that its actions take; by default as the suite's"),
    views: z.array(z.enum(VIEWS)).min(1).describe("The views that it looks at; by default the suite's"),
    weights: weightsSchema.describe("How it rates errors and slices; by default as the suite's"),
  })
  .partial();

export const userSchema = z.union([
  z
    .string()
    .min(1)
    .describe("A user's name, module or YAML file, perhaps with inaccuracies in mm, as in unsteady@0.5,1,2"),
  settingsSchema.extend({
    module: z.string().min(1).optional().describe('A JS or TS module with parts of your own'),
    script: z.string().min(1).optional().describe('A folder of fixed inputs, as `segsim hunt` writes it'),
  }),
]);

export const ERROR_RULES = errorRule.options;
export const SLICE_RULES = sliceRule.options;

export type ErrorRule = z.output<typeof errorRule>;
export type SliceRule = z.output<typeof sliceRule>;
export type UserSettings = z.output<typeof settingsSchema>;
export type UserEntry = z.output<typeof userSchema>;
