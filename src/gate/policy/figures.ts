// When a figure's loss over cases is more than chance, and what it then does to the verdict.
import type { Margins } from '../../suites/gate-keys.js';
import type { Group, TrialPair } from '../checks/pair.js';
import { BAD_STEPS, isMean, LOCKSTEP_GAIN, MEANS, START } from '../gated-figures.js';
import type { Effect, Outcome } from '../verdict.js';
import { chanceOf, weigh, type Weighing } from '../weighing.js';
import type { Footing } from './footing.js';

/** The shares of `drift_p` that each of the two means, and each of the other figures, may spend on false alarms. */
const SHARES = { mean: 0.2, other: 0.1 };
/** Up to this many times the p-value that fails, a loss gives no verdict. */
const DOUBT = 1.5;
/** A mean leans to the better where its gain has at most this p-value. */
const LEANING_P = 0.1;
/** Two cases may agree by chance. A test with fewer degrees of freedom than this decides nothing. */
const LEAST_FREEDOM = 2;
/** A smaller suite can hardly show a loss in a mean. If all its cases lose, by this many margins, there is no verdict. */
const SMALL_SUITE = { cases: 5, margins: 20 };

export interface Rules extends Footing {
  readonly margins: Margins;
  readonly steps: number;
  /** All groups together may raise as many false alarms as the whole suite, and so may all looks at added seeds. */
  readonly groups: number;
  readonly looks: number;
}

interface Tested extends Weighing, Group {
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

/** Whether a loss, or with `sign` −1 a gain, is past its margin and more than chance. */
const isPast = (tested: Tested, sign: 1 | -1, p = tested.level): boolean =>
  sign * tested.loss > tested.margin && chanceOf(tested, sign) <= p;

/** Bad steps are the price of a gain, where a mean leans to the better and the one that they show in is no worse. */
function isOutweighed({ figure }: Tested, means: readonly Tested[]): boolean {
  const own = means.find((each) => each.figure.name === figure.showsIn);
  if (isMean(figure) || figure === START || !own || own.loss > 0) return false;
  // To undo what the user asked for is a fault of its own, which only a clear gain makes up for.
  return means.some((each) => isPast(each, -1, figure.name === 'forgetful_steps' ? each.level : LEANING_P));
}

/** What a loss does that the test over cases cannot prove. */
function unprovenLoss(tested: Tested, { differences, margins, looks }: Rules): Outcome | null {
  const { figure, cases, pairs, group, loss, margin, level, freedom } = tested;
  const losesInAll = (least: number): boolean =>
    group === null && cases.length < SMALL_SUITE.cases && cases.every((each) => each.loss > least);
  // No chaos lies between an editor and its own start.
  if (figure === START && losesInAll(margins.harm_jaccard)) return 'fail';
  if (figure === START && losesInAll(margin)) return 'unsure';
  if (freedom >= LEAST_FREEDOM && isPast(tested, 1, DOUBT * looks * level)) return 'unsure';
  if (!isMean(figure) || group !== null) return null;
  if (differences !== 'few') return losesInAll(0) && loss > SMALL_SUITE.margins * margin ? 'unsure' : null;
  // Only lockstep can show whether a few changed steps are the cause, or chaos.
  return loss > margin && pairs.every(({ lockstep, partedAt }) => !lockstep && partedAt !== 0) ? 'unsure' : null;
}

export function rulingsOn(pairs: readonly TrialPair[], group: Group, rules: Rules): Ruling[] {
  const { margins, steps, groups, looks, differences, isLockstepFair } = rules;
  const inLockstep = differences === 'many' && isLockstepFair ? [LOCKSTEP_GAIN] : [];
  const all = [...MEANS, START, ...BAD_STEPS, ...inLockstep].flatMap((figure): Tested[] => {
    const weighing = weigh(figure, pairs, steps);
    const level = (margins.drift_p * (isMean(figure) ? SHARES.mean : SHARES.other)) / (groups * looks);
    return weighing ? [{ ...weighing, ...group, pairs, level, margin: figure.margin(margins, steps) }] : [];
  });
  const means = all.filter(({ figure }) => isMean(figure));

  return all.map((tested): Ruling => {
    const outcome = isPast(tested, 1) ? 'worse' : isPast(tested, -1) ? 'better' : 'level';
    const isProven = outcome !== 'level' && tested.freedom >= LEAST_FREEDOM;
    if (outcome === 'better') return { ...tested, outcome, consequence: isProven ? 'pass' : null };
    if (isOutweighed(tested, means)) return { ...tested, outcome, consequence: isProven ? 'outweighed' : null };
    return { ...tested, outcome, consequence: isProven ? 'fail' : unprovenLoss(tested, rules) };
  });
}

/** The rulings on the two means over all cases. */
export const meansAmong = (rulings: readonly Ruling[]): Ruling[] =>
  rulings.filter(({ figure, group }) => isMean(figure) && group === null);

/** A loss in lockstep is no reason to fail a version whose trials, running free, lean to a better overlap. */
export const leansBetter = (rulings: readonly Ruling[]): boolean =>
  meansAmong(rulings).some((each) => each.figure.name === 'jaccard' && isPast(each, -1, LEANING_P));

/** What `--expect better` makes of a version that is no worse. Where few steps differ, better steps are enough. */
export function betterOutcome(rulings: readonly Ruling[], { differences }: Footing, hasImprovement: boolean): Outcome {
  const means = meansAmong(rulings);
  if (means.some(({ consequence }) => consequence === 'pass') || (differences === 'few' && hasImprovement))
    return 'pass';
  return means.some(({ loss, margin }) => -loss > margin) ? 'unsure' : 'fail';
}
