import { z } from 'zod';
import { DEFAULT_TOLERANCE_MM } from '../measures/formulas.js';
import { DEFAULT_TARGET_JACCARD } from './figures.js';

export const settingsSchema = z.object({
  steps: z.int().describe('The most corrections in a trial'),
  stopAt: z.number().nullable().describe('The Jaccard index at which a trial stops; null where it goes on'),
  targetJaccard: z.number().describe('The Jaccard index to which steps are counted'),
  toleranceMm: z.number().describe('Of nsd'),
  timeoutMs: z.number().describe('For one edit'),
  openTimeoutMs: z.number().describe('For an editor to start, or to open a case'),
});

export type RunSettings = Readonly<z.output<typeof settingsSchema>>;

/** What a suite leaves open, and what a stored run lacks, has these values. */
export const DEFAULT_SETTINGS: RunSettings = {
  steps: 20,
  stopAt: null,
  targetJaccard: DEFAULT_TARGET_JACCARD,
  toleranceMm: DEFAULT_TOLERANCE_MM,
  timeoutMs: 60_000,
  openTimeoutMs: 600_000,
};
