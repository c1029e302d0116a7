// One editor's single steps go through their checks, the policy and the wording.
import { counted } from '../base/text-table.js';
import type { Margins } from '../suites/gate-keys.js';
import { collateralSigns } from './checks/collateral.js';
import { lockstepShifts, lockstepSigns, overlapFinding } from './checks/lockstep.js';
import { ALL_CASES, type Group, type Sign, type TrialPair } from './checks/pair.js';
import { spikeSigns } from './checks/spike.js';
import { leaningOf, type Rules, type Ruling } from './policy/figures.js';
import type { Footing } from './policy/footing.js';
import { isOverlapPast, outcomeOfSigns, type Leaning } from './policy/steps.js';
import type { Finding, Observation } from './verdict.js';

/** A sentence on the worst of the gross steps, which a reader should know of even where it decides nothing. */
function grossest(signs: readonly Sign[]): string {
  const lossOf = ({ finding: each }: Sign): number => (each.new ?? 0) - (each.base ?? 0);
  const worst = signs
    .filter(({ isGross }) => isGross)
    .sort((a, b) => lossOf(b) - lossOf(a))
    .at(0)?.finding;
  return worst ? ` The worst is step ${worst.step} of ${worst.case}: ${worst.message}.` : '';
}

function judgeSigns(signs: readonly Sign[], footing: Footing, cases: number, leaning?: Leaning): Observation[] {
  const [worse, better] = ['fail', 'pass'].map((kind) => signs.filter(({ finding }) => finding.outcome === kind));
  const outcome = outcomeOfSigns(worse, better, footing, cases, leaning);
  const isGain = footing.differences === 'few' || outcomeOfSigns(better, worse, footing, cases) === 'fail';
  const gains = isGain ? better.map((sign) => sign.finding) : [];
  if (outcome === 'fail') return [...worse.map((sign) => sign.finding), ...gains];
  const doubts = worse.filter(({ isGross }) => outcome && isGross);
  const unproven = ', but the base never met this input; --base-editor would tell whether it fails alike';
  const tally = [worse, better].map((own) => new Set(own.map((sign) => sign.finding.case)).size);
  const note = `Single steps are worse than the base's in ${counted(tally[0], 'case')} and better in ${tally[1]}, which chance can do.${grossest(worse)}`;
  return [
    ...doubts.map(({ finding: each, isOnSameInput }): Finding => {
      return { ...each, outcome: 'unsure', message: each.message + (isOnSameInput ? '' : unproven) };
    }),
    ...gains,
    ...(worse.length > doubts.length ? [note] : []),
  ];
}

export function judgeSteps(
  pairs: readonly TrialPair[],
  footing: Footing,
  margins: Margins,
  leaning: Leaning,
): Observation[] {
  const cases = new Set(pairs.map(({ next }) => next.case)).size;
  const inLockstep = footing.isLockstepFair ? lockstepSigns(pairs, margins) : [];
  return [
    ...judgeSigns(collateralSigns(pairs, margins), footing, cases),
    ...judgeSigns([...spikeSigns(pairs, margins), ...inLockstep], footing, cases, leaning),
  ];
}

export function judgeOverlap(
  pairs: readonly TrialPair[],
  group: Group,
  rulings: readonly Ruling[],
  rules: Rules,
): Finding[] {
  if (!rules.isLockstepFair || (group !== ALL_CASES && rules.differences !== 'few')) return [];
  const shifts = lockstepShifts(pairs, 'jaccard');
  const sign = ([1, -1] as const).find((each) => isOverlapPast(shifts, each, leaningOf(rulings, 'jaccard'), rules));
  return sign === undefined ? [] : [overlapFinding(shifts, group, sign > 0)];
}
