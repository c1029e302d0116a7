// When a figure's loss over cases is more than chance, and what it then does to the verdict.
import { mean } from '../../base/summary-statistics.js';
import type { Margins } from '../../suites/gate-keys.js';
import { lockstepShifts, lostShare } from '../checks/lockstep.js';
import type { Group, TrialPair } from '../checks/pair.js';
import { BAD_STEPS, isCount, isMean, LOCKSTEP_GAIN, MEANS, START } from '../gated-figures.js';
import type { GatedMeasure } from '../scores.js';
import { STRAY_MM } from '../step-quality.js';
import type { Effect, Outcome } from '../verdict.js';
import { chanceOf, weigh, type Weighing } from '../weighing.js';
import type { Footing } from './footing.js';
import type { Leaning } from './steps.js';

/** There are many figures, so a mean or a count of steps is tested at this share of `drift_p`, and the others at half that. */
const SHARE = 0.2;
/** Up to this many times the p-value that fails, a loss gives no verdict. */
const DOUBT = 1.5;
/** A loss of this many margins is well past the margin. */
const WELL_PAST = 2;
/** A mean leans to one side where its gain or loss has at most this p-value. */
const LEANING_P = 0.1;
/** Two cases may agree by chance. A test with fewer degrees of freedom than this decides nothing. */
const LEAST_FREEDOM = 2;
/** A smaller suite can hardly show a loss in a mean. If all its cases lose, by this many margins, there is no verdict. */
const SMALL_SUITE = { cases: 5, margins: 20 };
/** It fails where every case loses this much of its mean jaccard, and keeps less than this share. */
const COLLAPSE = { loses: 0.25, keeps: 0.5 };
/** Between versions that are much alike, this many bad steps of a kind that the base never has are no chance. */
const NEW_KIND_STEPS = 2;
/** In a small suite, two may well be on inputs that the old version never met, and would fail on too. */
const NEW_KIND_STEPS_IF_SMALL = 3;

export interface Rules extends Footing {
  readonly margins: Margins;
  readonly steps: number;
  /** All groups together may raise as many false alarms as the whole suite, and so may all looks at added seeds. */
  readonly groups: number;
  readonly looks: number;
}

export interface Tested extends Weighing, Group {
  readonly pairs: readonly TrialPair[];
  /** The largest loss that is of no account, and the largest p-value that counts. */
  readonly margin: number;
  readonly level: number;
}

export interface Ruling extends Tested {
  readonly outcome: Effect['outcome'];
  /** What it does to the verdict. A loss is `outweighed` where the version is better on the whole. */
  readonly consequence: Outcome | 'outweighed' | null;
}

/**
 * Whether a loss is clearly past its margin. Two trainings always differ a little, and a test against 0 would find
 * that ever more often as a suite grows.
 */
const isLoss = (tested: Tested, p = tested.level): boolean => chanceOf(tested, 1, tested.margin) <= p;

/** Whether a gain is past the margin, and more than chance. */
const isGain = (tested: Tested, p = tested.level): boolean => -tested.loss > tested.margin && chanceOf(tested, -1) <= p;

/** The same with a lenient p-value. */
export const leansBetter = (tested: Tested): boolean => isGain(tested, LEANING_P);

/** A loss is in doubt where it is nearly clear, or where it is more than chance and seems to be well past the margin. */
const isInDoubt = (tested: Tested, p: number): boolean =>
  isLoss(tested, DOUBT * p) ||
  (isMean(tested.figure) && tested.loss > WELL_PAST * tested.margin && chanceOf(tested, 1) <= p);

/**
 * Bad steps are the price of a gain where a mean leans to the better, and the one that they show in is no worse. Beside
 * a clear gain it is enough that this one does not lean to the worse.
 */
function isOutweighed({ figure }: Tested, means: readonly Tested[]): boolean {
  const own = means.find((each) => each.figure.name === figure.showsIn);
  if (isMean(figure) || figure === START || !own) return false;
  if (own.loss > 0) return !isLoss(own, LEANING_P) && means.some((each) => isGain(each));
  // To undo what the user asked for is a fault of its own, which only a clear gain makes up for.
  return means.some((each) => (figure.name === 'forgetful_steps' ? isGain(each) : leansBetter(each)));
}

/** A real loss in a mean adds up those of single steps. Where lockstep finds under half a margin of them, it may be chaos. */
function lacksCause({ figure, pairs, margin }: Tested, { differences, isLockstepFair, margins }: Rules): boolean {
  if (!isMean(figure) || differences === 'many' || !isLockstepFair || pairs.some(({ partedAt }) => partedAt === 0))
    return false;
  const lost = mean(lockstepShifts(pairs, figure.showsIn).map(({ worseBy }) => worseBy));
  return lost <= margin / 2 && mean(lockstepShifts(pairs, 'jaccard').map(lostShare)) <= margins.lockstep_gain / 2;
}

/** Whether a suite is small, and each of its cases loses more than `least`. */
const losesInAll = ({ group, cases }: Tested, least: number): boolean =>
  group === null && cases.length < SMALL_SUITE.cases && cases.every(({ loss }) => loss > least);

/** Losses that need no test over cases. */
function isPlainLoss(tested: Tested, { differences, margins }: Rules): boolean {
  const { figure, cases, pairs, group, base, loss } = tested;
  // No chaos lies between an editor and its own start.
  if (figure === START) return losesInAll(tested, margins.harm_jaccard);
  if (figure.name === 'jaccard') {
    return losesInAll(tested, COLLAPSE.loses) && cases.every((each) => each.next < COLLAPSE.keeps * each.base);
  }
  // A margin that allows such a spike allows a stray part too.
  if (figure.name === 'stray_steps' && margins.spike_mm > STRAY_MM) return false;
  const isNewKind = isCount(figure) && base === 0 && group === null;
  return (
    isNewKind &&
    differences !== 'many' &&
    Math.round(loss * pairs.length) >=
      (cases.length < SMALL_SUITE.cases && figure.name === 'stray_steps' ? NEW_KIND_STEPS_IF_SMALL : NEW_KIND_STEPS)
  );
}

/** Losses that the test over cases cannot prove, and that are too large to pass. */
function isDoubtfulLoss(tested: Tested, { differences, margins, looks }: Rules): boolean {
  const { figure, pairs, group, loss, margin, level, freedom } = tested;
  if (figure === START && losesInAll(tested, margin)) return true;
  if (freedom >= LEAST_FREEDOM && isInDoubt(tested, looks * level)) return true;
  if (!isMean(figure) || group !== null) return false;
  if (figure.name === 'jaccard' && loss > 2 * margins.harm_jaccard && chanceOf(tested, 1) <= LEANING_P) return true;
  if (differences !== 'few') return losesInAll(tested, 0) && loss > SMALL_SUITE.margins * margin;
  // Only lockstep can show whether a few changed steps are the cause, or chaos.
  return loss > margin && pairs.every(({ lockstep, partedAt }) => !lockstep && partedAt !== 0);
}

export function rulingsOn(pairs: readonly TrialPair[], group: Group, rules: Rules): Ruling[] {
  const { margins, steps, groups, looks, differences, isLockstepFair } = rules;
  const inLockstep = differences === 'many' && isLockstepFair ? [LOCKSTEP_GAIN] : [];
  const all = [...MEANS, START, ...BAD_STEPS, ...inLockstep].flatMap((figure): Tested[] => {
    const weighing = weigh(figure, pairs, steps);
    const share = isMean(figure) || isCount(figure) ? SHARE : SHARE / 2;
    const level = (margins.drift_p * share) / (groups * looks);
    return weighing ? [{ ...weighing, ...group, pairs, level, margin: figure.margin(margins, steps) }] : [];
  });
  const means = all.filter(({ figure }) => isMean(figure));

  return all.map((tested): Ruling => {
    const outcome = isLoss(tested) ? 'worse' : isGain(tested) ? 'better' : 'level';
    const isProven = outcome !== 'level' && tested.freedom >= LEAST_FREEDOM;
    if (outcome === 'better') return { ...tested, outcome, consequence: isProven ? 'pass' : null };
    if (isOutweighed(tested, means)) return { ...tested, outcome, consequence: isProven ? 'outweighed' : null };
    const fails = (isProven && !lacksCause(tested, rules)) || isPlainLoss(tested, rules);
    if (fails) return { ...tested, outcome, consequence: 'fail' };
    return { ...tested, outcome, consequence: isDoubtfulLoss(tested, rules) ? 'unsure' : null };
  });
}

/** The rulings on the two means over all cases. */
export const meansAmong = (rulings: readonly Ruling[]): Ruling[] =>
  rulings.filter(({ figure, group }) => isMean(figure) && group === null);

/** A loss within the margin is level, and so is a gain that chance could easily give. */
export function leaningOf(rulings: readonly Ruling[], measure: GatedMeasure): Leaning {
  const own = meansAmong(rulings).find(({ figure }) => figure.name === measure);
  if (!own || own.loss <= own.margin) return own && leansBetter(own) ? 'better' : 'level';
  return own.loss > WELL_PAST * own.margin ? 'much worse' : 'worse';
}

/** What `--expect better` makes of a version that is no worse. Where few steps differ, better steps are enough. */
export function betterOutcome(rulings: readonly Ruling[], { differences }: Footing, hasImprovement: boolean): Outcome {
  if (rulings.some(({ consequence }) => consequence === 'outweighed')) return 'fail';
  const means = meansAmong(rulings);
  if (means.some(({ consequence }) => consequence === 'pass') || (differences === 'few' && hasImprovement))
    return 'pass';
  return means.some(({ loss, margin }) => -loss > margin) ? 'unsure' : 'fail';
}
