// One editor's pairs of trials go through the checks, the policy and the wording.
import { groupBy } from '../base/collections.js';
import { sum } from '../base/summary-statistics.js';
import { counted } from '../base/text-table.js';
import type { Margins } from '../suites/gate-keys.js';
import { collateralSigns } from './checks/collateral.js';
import { blindSpotNotes, effectsOf, observationsOf, outlierFinding, ruinFinding } from './checks/drift.js';
import { checkFailures } from './checks/failure.js';
import { lockstepShifts, lockstepSigns, overlapFinding } from './checks/lockstep.js';
import { ALL_CASES, byLabel, type Group, type Sign, type TrialPair } from './checks/pair.js';
import { checkSame } from './checks/same.js';
import { checkSpeed } from './checks/speed.js';
import { spikeSigns } from './checks/spike.js';
import { concentrationNotes } from './concentration.js';
import { extentOf } from './extent.js';
import { noiseText, widened, type Noise } from './noise.js';
import { outliersOf, ruinedCases } from './policy/cases.js';
import { betterOutcome, leaningOf, meansAmong, rulingsOn, type Rules, type Ruling } from './policy/figures.js';
import { footingOf, type Footing } from './policy/footing.js';
import { isOverlapPast, leastJaccardToEmpty, outcomeOfSigns, type Leaning } from './policy/steps.js';
import { finding, findingsIn, type Effect, type Finding, type Observation } from './verdict.js';

export interface Criteria {
  readonly margins: Margins;
  /** The most that a trial may have. */
  readonly steps: number;
  /** What the baseline records of the editor. */
  readonly noise?: Noise;
  readonly editMs?: number;
  /** Where seeds were added: how many such looks there may be. */
  readonly laterLooks?: number;
}

export interface Judgement {
  /** The most telling first. */
  readonly observations: readonly Observation[];
  readonly effects: readonly Effect[];
}

interface Part {
  readonly group: Group;
  readonly pairs: readonly TrialPair[];
}

/** The cases with each value of the tags in `by`, and each label of the label maps. */
function groupsOf(pairs: readonly TrialPair[], { by = [] }: Margins): Part[] {
  const tagged = [by]
    .flat()
    .flatMap((tag) =>
      pairs.flatMap((pair) => (pair.tags?.[tag] ? { group: { by: tag, group: pair.tags[tag] }, pair } : [])),
    );
  const members = [...tagged, ...pairs.flatMap(byLabel).filter(({ group }) => group !== ALL_CASES)];
  return [...groupBy(members, ({ group }) => JSON.stringify(group)).values()].map((own) => ({
    group: own[0].group,
    pairs: own.map(({ pair }) => pair),
  }));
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
  const note = `Single steps are worse than the base's in ${counted(tally[0], 'case')} and better in ${tally[1]}, which chance can do.`;
  return [
    ...doubts.map(({ finding: each, isOnSameInput }): Finding => {
      return { ...each, outcome: 'unsure', message: each.message + (isOnSameInput ? '' : unproven) };
    }),
    ...gains,
    ...(worse.length > doubts.length ? [note] : []),
  ];
}

function judgeSteps(pairs: readonly TrialPair[], footing: Footing, margins: Margins, leaning: Leaning): Observation[] {
  const cases = new Set(pairs.map(({ next }) => next.case)).size;
  const inLockstep = footing.isLockstepFair ? lockstepSigns(pairs, margins) : [];
  return [
    ...judgeSigns(collateralSigns(pairs, margins), footing, cases),
    ...judgeSigns([...spikeSigns(pairs, margins), ...inLockstep], footing, cases, leaning),
  ];
}

function judgeOverlap({ pairs, group }: Part, rulings: readonly Ruling[], rules: Rules): Finding[] {
  if (!rules.isLockstepFair || (group !== ALL_CASES && rules.differences !== 'few')) return [];
  const shifts = lockstepShifts(pairs, 'jaccard');
  const sign = ([1, -1] as const).find((each) => isOverlapPast(shifts, each, leaningOf(rulings, 'jaccard'), rules));
  return sign === undefined ? [] : [overlapFinding(shifts, group, sign > 0)];
}

/** One finding for each case that is clearly harmed, as a whole or else in one of its labels. */
function harmedCases(parts: readonly Part[], rulings: readonly Ruling[], rules: Rules): Finding[] {
  const { margins } = rules;
  const isOfOneCase = ({ by }: Group): boolean => by === null || by === 'label';
  const findings = [
    ...parts
      .filter(({ group }) => isOfOneCase(group))
      .flatMap(({ pairs, group }) => ruinedCases(pairs, margins).map((each) => ruinFinding(pairs, group, each))),
    ...rulings
      .filter(isOfOneCase)
      .flatMap((ruling) => outliersOf(ruling, rules, margins).map((each) => outlierFinding(ruling, each))),
  ];
  return [...groupBy(findings, (each) => each.case).values()].map((own) => own.find(({ by }) => by) ?? own[0]);
}

function lockstepNotes(pairs: readonly TrialPair[], { isLockstepFair }: Footing): string[] {
  const trials = pairs.flatMap(({ lockstep }) => lockstep ?? []);
  const changed = sum(trials.map(({ departures }) => departures.filter(({ differing }) => differing > 0).length));
  const steps = counted(sum(trials.map((trial) => trial.steps.length - 1)), 'step');
  const unfair =
    " It goes by its own earlier answers, which the base's strokes do not aim at, so lockstep is not weighed.";
  return trials.slice(0, 1).map(({ editor }) => {
    const extent = `In lockstep, ${editor} gave another mask than the base at ${changed || 'none'} of ${steps}.`;
    return extent + (isLockstepFair ? '' : unfair);
  });
}

function expectBetter(editor: string, rulings: readonly Ruling[], footing: Footing, seen: Observation[]): Finding[] {
  const outcome = betterOutcome(rulings, footing, findingsIn(seen, 'pass').length > 0);
  const message = outcome === 'fail' ? 'nothing shows that it is better' : 'it seems better, but that may be chance';
  return outcome === 'pass' ? [] : [finding({ check: 'expect', editor, outcome, message })];
}

function judgeWithin(pairs: readonly TrialPair[], { margins, steps, noise, editMs, laterLooks }: Criteria): Judgement {
  const footing = footingOf(extentOf(pairs, margins, noise));
  const groups = groupsOf(pairs, margins);
  const parts = [{ group: ALL_CASES, pairs }, ...groups];
  const rules = { ...footing, margins, steps, groups: 1, looks: laterLooks ?? 1 };
  const rulings = parts.flatMap(({ pairs: own, group }) =>
    rulingsOn(own, group, group === ALL_CASES ? rules : { ...rules, groups: groups.length }),
  );
  const seen = [
    ...checkFailures(pairs, leastJaccardToEmpty(footing)),
    ...judgeSteps(pairs, footing, margins, leaningOf(rulings, 'hausdorff')),
    ...parts.flatMap((part) => judgeOverlap(part, rulings, rules)),
    ...rulings.filter(({ consequence }) => consequence !== 'unsure').flatMap(observationsOf),
  ];
  // Doubts are listed only where no failure explains them.
  const failures = findingsIn(seen, 'fail');
  if (failures.length === 0)
    seen.push(...rulings.filter((each) => each.consequence === 'unsure').flatMap(observationsOf));
  const failing = new Set(failures.map((each) => each.case));
  if (!meansAmong(rulings).some(({ consequence }) => consequence === 'fail')) {
    seen.push(...harmedCases(parts, rulings, rules).filter((each) => !failing.has(each.case)));
  }
  const hasLoss = failures.length + findingsIn(seen, 'unsure').length > 0;
  const mayMissLoss = failures.length === 0 && pairs.some(({ partedAt }) => partedAt !== null);
  const observations = [
    ...(margins.expect === 'same' ? checkSame(pairs, margins, noise) : []),
    ...seen,
    ...(margins.expect === 'better' ? expectBetter(pairs[0].next.editor, rulings, footing, seen) : []),
    ...checkSpeed(pairs, margins, editMs),
    ...(hasLoss && footing.isLockstepFair ? concentrationNotes(pairs, margins) : []),
    ...(mayMissLoss ? blindSpotNotes(meansAmong(rulings)) : []),
    ...lockstepNotes(pairs, footing),
  ];
  return { observations, effects: rulings.flatMap(effectsOf) };
}

/** A noisy editor is judged within margins that its noise has widened, with a note on what only these let pass. */
export function judgeEditor(pairs: readonly TrialPair[], criteria: Criteria): Judgement {
  const { noise, margins } = criteria;
  if (!noise) return judgeWithin(pairs, criteria);
  const { observations, effects } = judgeWithin(pairs, { ...criteria, margins: widened(margins, noise) });
  const isFailed = findingsIn(observations, 'fail').length > 0;
  const hidden = isFailed ? [] : findingsIn(judgeWithin(pairs, criteria).observations, 'fail');
  const notes = hidden.slice(0, 1).map((first) => {
    const example = `${first.check} in ${first.case ?? 'all cases'}: ${first.message}`;
    return `The plain margins would give ${counted(hidden.length, 'finding')}, such as ${example}.`;
  });
  return { observations: [noiseText(pairs[0].base.editor, noise), ...notes, ...observations], effects };
}
