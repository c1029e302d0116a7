// The files of this folder decide when a difference between two versions is harm, and hold none of the wording.
// docs/gate-reference.md gives the same rules in prose, and bench/versions and bench/planted measure them.
//
// This one comes first: how widely the versions differ decides what counts as evidence.
import type { Extent } from '../extent.js';

/** Up to this share of the steps, differences are few. */
const FEW = 0.25;
/** An editor that keeps more of its departures goes by its own past answers, and not by the mask that it is given. */
const MOST_KEPT = 0.5;

export interface Footing {
  /** `few`: nearly all steps are as before. `slight`: most differ, but few of them notably. `many`: all else. */
  readonly differences: 'few' | 'slight' | 'many';
  /** The base's strokes aim at the base's errors. A tool that works from its prompts alone has other errors, and loses. */
  readonly isLockstepFair: boolean;
}

export function footingOf({ steps, differing, notable, keptShare }: Extent): Footing {
  const differences = differing <= FEW * steps ? 'few' : notable <= FEW * steps ? 'slight' : 'many';
  return { differences, isLockstepFair: differences === 'few' || keptShare <= MOST_KEPT };
}
