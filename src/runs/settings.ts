import { DEFAULT_TOLERANCE_MM } from '../measures/formulas.js';
import { DEFAULT_TARGET_JACCARD } from './figures.js';
import type { RunSettings } from './manifest.js';

/** What a suite leaves open, and what a stored run lacks, has these values. */
export const DEFAULT_SETTINGS: RunSettings = {
  steps: 20,
  stopAt: null,
  targetJaccard: DEFAULT_TARGET_JACCARD,
  toleranceMm: DEFAULT_TOLERANCE_MM,
  timeoutMs: 60_000,
  openTimeoutMs: 600_000,
};
