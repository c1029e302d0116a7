// The figures by which two versions are weighed. Each has one value for each version in a pair of trials.
import { mean, sum, variance } from '../base/summary-statistics.js';
import { auc } from '../runs/figures.js';
import type { Margins } from '../suites/gate-keys.js';
import { gainsOf, lostShare, shiftsInLockstep } from './checks/lockstep.js';
import type { TrialPair } from './checks/pair.js';
import type { FigureName } from './figure-words.js';
import { stepShifts, type GatedMeasure, type ScoredStep, type ScoredTrial } from './scores.js';
import type { StepQuality } from './step-quality.js';

export interface FigureValues {
  readonly base: number;
  readonly next: number;
  /** The variance that their difference would have if only single steps went this way or that by chance. */
  readonly stepVariance?: number;
}

export interface GatedFigure {
  readonly name: FigureName;
  readonly isHigherBetter?: boolean;
  /** The mean that this figure's harm would show in, given enough cases. A mean has itself here. */
  readonly showsIn: GatedMeasure;
  /** A smaller loss is of no account. */
  margin(margins: Margins, steps: number): number;
  /** For a figure that is made of some of the steps: whether this is one of them. */
  readonly isBad?: (step: ScoredStep) => boolean;
  /** Null where a version has no value. `steps` is the most that a trial may have. */
  valuesOf(pair: TrialPair, steps: number): FigureValues | null;
}

function both(pair: TrialPair, valueOf: (trial: ScoredTrial) => number | null): FigureValues | null {
  const [base, next] = [valueOf(pair.base), valueOf(pair.next)];
  return base === null || next === null ? null : { base, next };
}

const setbacksIn = (trial: ScoredTrial, measure: GatedMeasure): number[] =>
  stepShifts(trial, measure).map(({ worseBy }) => Math.max(0, worseBy));

function badSteps(name: FigureName, flaw: keyof StepQuality, showsIn: GatedMeasure): GatedFigure {
  const isBad = ({ quality }: ScoredStep): boolean => quality?.[flaw] ?? false;
  return {
    name,
    showsIn,
    isBad,
    margin: ({ drift_steps }, steps) => drift_steps * steps,
    valuesOf(pair) {
      const [base, next] = [pair.base, pair.next].map(({ steps }) => steps.filter(isBad).length);
      // The variance of a count of rare events is that count.
      return { base, next, stepVariance: base + next };
    },
  };
}

const collateralMm3 = ({ collateral = [] }: ScoredStep): number => sum(collateral.map(({ mm3 }) => mm3));

export const MEANS: readonly GatedFigure[] = [
  {
    name: 'jaccard',
    isHigherBetter: true,
    showsIn: 'jaccard',
    margin: ({ drift_jaccard }) => drift_jaccard,
    valuesOf: (pair, steps) => both(pair, (trial) => auc(trial, 'jaccard', steps)),
  },
  {
    name: 'hausdorff',
    showsIn: 'hausdorff',
    margin: ({ drift_mm }) => drift_mm,
    valuesOf: (pair, steps) => both(pair, (trial) => auc(trial, 'hausdorff', steps)),
  },
];

export const isMean = (figure: GatedFigure): boolean => MEANS.includes(figure);

export const isCount = ({ name }: GatedFigure): boolean => name.endsWith('_steps');

/** The rate and the size of bad steps, each per trial. */
export const BAD_STEPS: readonly GatedFigure[] = [
  {
    name: 'jaccard_falls',
    showsIn: 'jaccard',
    margin: ({ harm_jaccard }) => harm_jaccard / 2,
    valuesOf: (pair) => both(pair, (trial) => sum(setbacksIn(trial, 'jaccard'))),
  },
  {
    name: 'hausdorff_rises',
    showsIn: 'hausdorff',
    margin: ({ spike_mm }) => spike_mm,
    valuesOf: (pair) => both(pair, (trial) => sum(setbacksIn(trial, 'hausdorff'))),
  },
  badSteps('idle_steps', 'isIdle', 'jaccard'),
  badSteps('stray_steps', 'isStray', 'hausdorff'),
  badSteps('forgetful_steps', 'isForgetful', 'jaccard'),
  {
    name: 'collateral_mm3',
    showsIn: 'jaccard',
    isBad: (step) => collateralMm3(step) > 0,
    margin: ({ collateral_mm3 }) => collateral_mm3,
    valuesOf: (pair) => (pair.labels ? both(pair, ({ steps }) => sum(steps.map(collateralMm3))) : null),
  },
];

/** What a step gains on the base's own inputs, as a share of what the step does in the version where it does more. */
export const LOCKSTEP_GAIN: GatedFigure = {
  name: 'lockstep_gain',
  isHigherBetter: true,
  showsIn: 'jaccard',
  margin: ({ lockstep_gain }) => 4 * lockstep_gain,
  valuesOf(pair) {
    const shifts = shiftsInLockstep(pair).jaccard;
    if (shifts.length === 0) return null;
    const [base, next] = [0, 1].map((side) => mean(shifts.map((shift) => gainsOf(shift)[side])));
    return { base, next, stepVariance: shifts.length > 1 ? variance(shifts.map(lostShare)) / shifts.length : 1 };
  },
};

/** The editor's own prediction, where trials start from it. */
export const START: GatedFigure = {
  name: 'start_jaccard',
  isHigherBetter: true,
  showsIn: 'jaccard',
  margin: ({ drift_jaccard }) => drift_jaccard,
  valuesOf: (pair) => (pair.startsItself ? both(pair, ({ steps }) => steps[0].measures.jaccard) : null),
};
