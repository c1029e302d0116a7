import type { Warn } from '../../base/input-error.js';
import { onceEach } from '../../cases/problems.js';
import type { Grid } from '../../volume/grid.js';
import type { Mask } from '../../volume/mask.js';
import { distancesOf, filesOf, loadGraphicOracle, sampleOf, type Sample } from './oracle.js';
import { precisionRule, thresholdsOf } from './thresholds.js';
import { verdictOf, type GraphicVerdict } from './verdict.js';

/** A description, ready to judge masks in memory, such as the steps of a trial. A mask has no grey values for `thr`. */
interface GraphicJudge {
  readonly threshold: number;
  readonly files: readonly string[];
  /** Extracts the reference's features once. A verdict then costs what the mask's runs do, not what the grid does. */
  against(reference: Mask, grid: Grid): (mask: Mask) => GraphicVerdict;
}

export async function loadGraphicJudge(file: string, warn: Warn): Promise<GraphicJudge> {
  const oracle = await loadGraphicOracle(file);
  const thresholds = thresholdsOf(oracle, precisionRule(oracle, '`segsim grade --raters` finds one from your raters.'));
  const warnOnce = onceEach(warn);
  return {
    threshold: thresholds[0],
    files: filesOf(oracle),
    against(reference, { spacingMm }) {
      const sample = (name: string, mask: Mask): Sample => sampleOf(oracle, { name, mask, spacingMm }, warnOnce);
      const expected = sample('a reference', reference);
      return (mask) => verdictOf(oracle, distancesOf(oracle, sample('a mask', mask), expected), thresholds);
    },
  };
}
