// The options that hunt and metamorph have in common.
import { z } from 'zod';
import { callback, imagesOption, poolShape } from './common.js';
import { suiteShape } from './suite-options.js';

export interface ProbeProgress {
  readonly done: number;
  readonly total: number;
  /** What the job that has just ended found. */
  readonly text: string;
}

export const probeShape = {
  ...suiteShape,
  ...poolShape,
  out: z.string().optional().describe('A new or empty folder; by default one under segsim-runs, named after the time'),
  images: imagesOption,
  onProgress: callback<(progress: ProbeProgress) => void>().describe('Called after each trial or picture'),
};
