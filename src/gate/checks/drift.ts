// A slow loss over all cases, told from the loop's chaos by a test over cases.
import { groupBy } from '../../base/collections.js';
import { signFlipP } from '../../base/paired-statistics.js';
import { mean, partialMean } from '../../base/summary-statistics.js';
import { counted } from '../../base/text-table.js';
import { auc } from '../../runs/figures.js';
import type { Margins } from '../../suites/gate-keys.js';
import { GATED_MEASURES, shiftsBetween, shown, worsening, type GatedMeasure } from '../scores.js';
import { finding, placeOf, type Observation, type Place } from '../verdict.js';
import { lockstepShifts, lostShares } from './lockstep.js';
import type { TrialPair } from './pair.js';

const driftMargin = (measure: GatedMeasure, margins: Margins): number =>
  measure === 'jaccard' ? margins.drift_jaccard : margins.drift_mm;

/** For each case that has both, the base's and the new mean over steps, users and seeds. */
function caseMeans(pairs: readonly TrialPair[], measure: GatedMeasure, steps: number): [number, number][] {
  return [...groupBy(pairs, ({ next }) => next.case).values()].flatMap((own): [number, number][] => {
    const [was, now] = (['base', 'next'] as const).map(
      (side) => partialMean(own.map((pair) => auc(pair[side], measure, steps))).mean,
    );
    return was === null || now === null ? [] : [[was, now]];
  });
}

/** The step at which a new trial loses most ground to its base. */
function steepestLoss(pairs: readonly TrialPair[], measure: GatedMeasure): Place | null {
  const losses = pairs.flatMap(({ base, next }) => {
    const gaps = shiftsBetween(base, next, measure).sort((a, b) => a.step - b.step);
    return gaps.map(({ step, worseBy }, i) => ({
      place: placeOf(next, step),
      loss: worseBy - (gaps[i - 1]?.worseBy ?? 0),
    }));
  });
  return losses.sort((a, b) => b.loss - a.loss).at(0)?.place ?? null;
}

/** The fewest cases with which the sign-flip test can reach a p-value. */
const casesNeeded = (p: number): number => Math.ceil(-Math.log2(p));

/** A real drift adds up losses of single steps. Where lockstep finds under half a margin of those, chaos is likelier. */
function lacksCause(pairs: readonly TrialPair[], measure: GatedMeasure, margins: Margins): boolean {
  const losses = lockstepShifts(pairs, measure).map(({ worseBy }) => worseBy);
  if (losses.length === 0) return false;
  return mean(losses) <= driftMargin(measure, margins) / 2 && mean(lostShares(pairs)) <= margins.lockstep_gain / 2;
}

function observe(pairs: readonly TrialPair[], measure: GatedMeasure, margins: Margins, steps: number): Observation[] {
  const means = caseMeans(pairs, measure, steps);
  const losses = means.map(([was, now]) => worsening(measure, was, now));
  if (means.length === 0 || Math.abs(mean(losses)) <= driftMargin(measure, margins)) return [];
  const isWorse = mean(losses) > 0;
  const p = signFlipP(isWorse ? losses : losses.map((loss) => -loss));
  const [was, now] = [0, 1].map((side) => mean(means.map((values) => values[side])));
  const tally = `${isWorse ? 'worse' : 'better'} in ${losses.filter((loss) => (isWorse ? loss > 0 : loss < 0)).length} of ${counted(means.length, 'case')}`;
  const message = `the mean ${measure} went from ${shown(measure, was)} to ${shown(measure, now)}, ${tally} (p = ${p.toPrecision(2)})`;
  const { editor } = pairs[0].next;
  const fields = { check: 'drift', editor, measure, base: was, new: now, message } as const;
  if (!isWorse) return p <= margins.drift_p ? [finding({ ...fields, outcome: 'pass' })] : [];
  const example = steepestLoss(pairs, measure);
  const doubted = (why: string): Observation =>
    finding({ ...fields, example, outcome: 'unsure', message: `${message}, ${why}` });
  if (lacksCause(pairs, measure, margins)) {
    const why = "though on the base's own inputs the editor does about as well";
    return [p <= margins.drift_p ? doubted(why) : `With ${editor}, ${message}, ${why}.`];
  }
  if (p <= margins.drift_p) return [finding({ ...fields, example })];
  if (pairs[0].lockstep && means.length < casesNeeded(margins.drift_p)) return [`With ${editor}, ${message}.`];
  return [doubted('which may be chance; more cases would tell')];
}

export function checkDrift(pairs: readonly TrialPair[], margins: Margins, steps: number): Observation[] {
  const observations = GATED_MEASURES.flatMap((measure) => observe(pairs, measure, margins, steps));
  const needed = casesNeeded(margins.drift_p);
  if (new Set(pairs.map(({ next }) => next.case)).size >= needed) return observations;
  const rest = pairs[0].lockstep ? ', so spike and lockstep decide' : '';
  return [`With fewer than ${needed} cases drift cannot be significant${rest}.`, ...observations];
}
