// When a single case is clearly harmed.
import { groupBy } from '../../base/collections.js';
import { mean } from '../../base/summary-statistics.js';
import { valueAt } from '../../runs/figures.js';
import type { Margins } from '../../suites/gate-keys.js';
import { lockstepShifts, lostShare } from '../checks/lockstep.js';
import type { TrialPair } from '../checks/pair.js';
import { isMean, START } from '../gated-figures.js';
import type { CaseLoss } from '../weighing.js';
import { leansBetter, type Ruling } from './figures.js';
import type { Footing } from './footing.js';
import { balanceOf } from './steps.js';

/** A case stands out where its loss is this many times the largest difference among the others. */
const STANDS_OUT = 4;
/** One or two others say little of chance. */
const AMONG_FEW = { others: 2, standsOut: 10 };

/** Chaos alone can throw one case far. Where lockstep finds no cause in a case, it has to lose this many times as much. */
const WITHOUT_CAUSE = { z: 1.5, times: 3 };

/** Whether a case's loss is large enough to matter, and larger than the editor's own unrest explains. */
function isLarge({ case: name, base, loss }: CaseLoss, ruling: Ruling, footing: Footing, margins: Margins): boolean {
  const { figure, pairs } = ruling;
  const isOverlap = figure.showsIn === 'jaccard';
  if (loss <= (isOverlap ? margins.harm_jaccard : Math.max(margins.harm_mm, base))) return false;
  const inLockstep = footing.isLockstepFair ? pairs.filter(({ partedAt }) => partedAt !== 0) : [];
  // Where the version is no better on the whole, the most that it gains in one step shows what chance can do.
  const luck = leansBetter(ruling) ? 0 : -(lockstepShifts(inLockstep, figure.showsIn).at(-1)?.worseBy ?? 0);
  if (loss <= luck) return false;
  const own = inLockstep.filter(({ next }) => next.case === name);
  const shares = lockstepShifts(own, 'jaccard').map(lostShare);
  const hasCause = !isOverlap || shares.length === 0 || balanceOf(shares).z >= WITHOUT_CAUSE.z;
  return hasCause || loss > WITHOUT_CAUSE.times * margins.harm_jaccard;
}

/** The cases that lose far more than chance gives among the others. Up to half of them can. */
export function outliersOf(ruling: Ruling, footing: Footing, margins: Margins): CaseLoss[] {
  const { figure, cases } = ruling;
  if (!isMean(figure) && figure !== START) return [];
  for (let count = Math.floor(cases.length / 2); count >= 1; count--) {
    const [{ loss }, next, last] = [cases[count - 1], cases[count].loss, cases[cases.length - 1].loss];
    const others = cases.length - count;
    const usual = others <= AMONG_FEW.others ? 0 : Math.min(0, cases[count + Math.floor(others / 2)].loss);
    const chance = Math.max(Math.abs(next - usual), Math.abs(last - usual));
    const standsOut = loss - usual > (others <= AMONG_FEW.others ? AMONG_FEW.standsOut : STANDS_OUT) * chance;
    const harmed = standsOut && loss > 0 ? cases.slice(0, count) : [];
    const large = harmed.filter((each) => isLarge(each, ruling, footing, margins));
    if (large.length === count || (large.length > 0 && count <= cases.length / 4)) return large;
  }
  return [];
}

export interface Ending extends CaseLoss {
  /** The jaccard at step 0. `base` and `next` are those at the last step. */
  readonly start: number;
}

/**
 * The cases that now end well below their start, and did not before. Where the base does so as badly on other cases,
 * and as often, the editor is just erratic.
 */
export function ruinedCases(pairs: readonly TrialPair[], { harm_jaccard }: Margins): Ending[] {
  const endings = [...groupBy(pairs, ({ next }) => next.case)].map(([name, own]) => {
    const at = (side: 'base' | 'next', step: number): number =>
      mean(own.map((pair) => valueAt(pair[side], 'jaccard', step) ?? 0));
    const [base, next] = [at('base', Infinity), at('next', Infinity)];
    const falls = { base: at('base', 0) - base, next: at('next', 0) - next };
    return { case: name, start: at('next', 0), base, next, loss: base - next, falls };
  });
  const isRuin = (fall: number, other: number): boolean =>
    fall > harm_jaccard && other < harm_jaccard / 2 && fall - other > harm_jaccard;
  const ruined = endings.filter(({ falls }) => isRuin(falls.next, falls.base));
  const saved = endings.filter(({ falls }) => isRuin(falls.base, falls.next));
  return saved.length > 1 && 2 * saved.length >= ruined.length ? [] : ruined;
}
