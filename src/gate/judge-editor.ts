// One editor's pairs of trials go through the checks, the policy and the wording.
import { groupBy } from '../base/collections.js';
import { sum } from '../base/summary-statistics.js';
import { counted } from '../base/text-table.js';
import type { Margins } from '../suites/gate-keys.js';
import { blindSpotNotes, effectsOf, observationsOf, outlierFinding, ruinFinding } from './checks/drift.js';
import { checkFailures } from './checks/failure.js';
import { ALL_CASES, byLabel, type Group, type TrialPair } from './checks/pair.js';
import { checkSame } from './checks/same.js';
import { checkSpeed } from './checks/speed.js';
import { concentrationNotes } from './concentration.js';
import { extentOf } from './extent.js';
import { judgeOverlap, judgeSteps } from './judge-steps.js';
import { noiseText, widened, type Noise } from './noise.js';
import { outliersOf, ruinedCases } from './policy/cases.js';
import { betterOutcome, leaningOf, meansAmong, rulingsOn, type Rules, type Ruling } from './policy/figures.js';
import { footingOf, type Footing } from './policy/footing.js';
import { leastJaccardToEmpty } from './policy/steps.js';
import { GATED_MEASURES } from './scores.js';
import { finding, findingsIn, type Effect, type Finding, type Observation } from './verdict.js';

export interface Criteria {
  readonly margins: Margins;
  /** The most that a trial may have. */
  readonly steps: number;
  /** What the baseline records of the editor. */
  readonly noise?: Noise;
  readonly editMs?: number;
  readonly isAccepted?: (finding: Finding) => boolean;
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

const isOfAMean = ({ check, group, measure }: Finding): boolean =>
  check === 'drift' && group === null && GATED_MEASURES.some((each) => each === measure);

function untaggedNotes(pairs: readonly TrialPair[], { by = [] }: Margins): string[] {
  return [by].flat().flatMap((tag) => {
    const { size } = new Set(pairs.filter(({ tags }) => !tags?.[tag]).map(({ next }) => next.case));
    return size > 0 ? `No group by ${tag} holds the ${counted(size, 'case')} without that tag.` : [];
  });
}

function expectBetter(editor: string, rulings: readonly Ruling[], footing: Footing, seen: Observation[]): Finding[] {
  const outcome = betterOutcome(rulings, footing, findingsIn(seen, 'pass').length > 0);
  const message =
    outcome === 'fail'
      ? 'nothing shows that it is better and in no respect worse'
      : 'it seems better, but that may be chance';
  return outcome === 'pass' ? [] : [finding({ check: 'expect', editor, outcome, message })];
}

function judgeWithin(pairs: readonly TrialPair[], criteria: Criteria): Judgement {
  const { margins, steps, noise, editMs, laterLooks, isAccepted = () => false } = criteria;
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
    ...parts.flatMap((part) => judgeOverlap(part.pairs, part.group, rulings, rules)),
  ];
  // A few stray steps say nothing new where single steps have already failed by their hausdorff.
  const hasSpikes = findingsIn(seen, 'fail').some(({ measure }) => measure === 'hausdorff');
  const repeats = ({ figure, outcome }: Ruling): boolean =>
    hasSpikes && figure.name === 'stray_steps' && outcome === 'level';
  seen.push(...rulings.filter((each) => each.consequence !== 'unsure' && !repeats(each)).flatMap(observationsOf));
  // Doubts are listed only where no failure explains them. An accepted one explains only those of its own measure.
  const [failures, accepted] = [false, true].map((is) =>
    findingsIn(seen, 'fail').filter((each) => isAccepted(each) === is),
  );
  const doubts = rulings.filter(
    ({ consequence, figure }) =>
      consequence === 'unsure' && !accepted.some(({ measure }) => measure === figure.showsIn),
  );
  if (failures.length === 0) seen.push(...doubts.flatMap(observationsOf));
  const explains = (harm: Finding): boolean =>
    failures.some((each) => each.case === harm.case || isOfAMean(each)) ||
    accepted.some((each) => each.case === harm.case && each.measure === harm.measure);
  seen.push(...harmedCases(parts, rulings, rules).filter((harm) => !explains(harm)));
  const hasLoss = failures.length + findingsIn(seen, 'unsure').length > 0;
  const mayMissLoss = failures.length === 0 && pairs.some(({ partedAt }) => partedAt !== null);
  const observations = [
    ...(margins.expect === 'same' ? checkSame(pairs, margins, noise) : []),
    ...seen,
    ...(margins.expect === 'better' ? expectBetter(pairs[0].next.editor, rulings, footing, seen) : []),
    ...checkSpeed(pairs, margins, editMs),
    ...(hasLoss && footing.isLockstepFair ? concentrationNotes(pairs, margins) : []),
    ...(mayMissLoss ? blindSpotNotes(meansAmong(rulings)) : []),
    ...untaggedNotes(pairs, margins),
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
