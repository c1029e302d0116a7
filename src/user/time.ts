// How many seconds an action takes the user. The editor's own time is no part of it.
import { z } from 'zod';
import { sum } from '../base/summary-statistics.js';

const seconds = z.number().min(0).max(3600);

const timeModelSchema = z.strictObject({
  look: seconds.describe('To find the next error; by default 1'),
  slice: seconds.describe('To go to another slice; by default 0.4'),
  view: seconds.describe('More, where that slice is in another view; by default 0.4'),
  undo: seconds.describe('To take a step back; by default 1'),
  click: seconds.describe('For a click; by default 1.5'),
  box: seconds.describe('For a box in a slice; by default 7'),
  box3d: seconds.describe('For a box in 3D; by default 10.5'),
  stroke: seconds.describe('For each stroke of a sketch, scribble or lasso; by default 0.7'),
  per_mm: seconds.describe('For each mm of those strokes; by default 0.02'),
});

/** The `time` key of a suite or a user. */
export const timeSchema = timeModelSchema.partial();

/** The seconds that each part of an action takes. */
export type TimeModel = z.output<typeof timeModelSchema>;

/** docs/time.md says what each rests on. Runs that were stored without seconds are read with these, so they never change. */
export const DEFAULT_TIME: TimeModel = {
  look: 1,
  slice: 0.4,
  view: 0.4,
  undo: 1,
  click: 1.5,
  box: 7,
  box3d: 10.5,
  stroke: 0.7,
  per_mm: 0.02,
};

/** How often each part occurs in an action; for `per_mm`, the length drawn. */
export type TimeParts = Partial<TimeModel>;

export const TIME_PARTS = timeModelSchema.keyof().options;

export const secondsFor = (parts: TimeParts, model: TimeModel): number =>
  sum(TIME_PARTS.map((part) => (parts[part] ?? 0) * model[part]));
