// How the recordings open, which gestures they go on with, when a step is taken back, and when they stop.
import { groupBy } from '../base/collections.js';
import { largest, median } from '../base/summary-statistics.js';
import { counted } from '../base/text-table.js';
import type { Gesture } from '../editing/contract.js';
import { inPercent, rounded, shareOf, type Estimate } from './estimate.js';
import type { Observation, Recording } from './recordings.js';

/** A gesture that opens every recording is an opening where it makes up less than this share of the later actions. */
const RARE_LATER = 0.25;
/** A user who undoes this share of the harmful steps is taken to undo them all. */
const ALWAYS = 0.95;

const kindOf = ({ action }: Observation): Gesture => action.interaction.kind;

/** The opening, if there is one, and the actions that are no part of it. */
export function openingOf(recordings: readonly Recording[]): { estimates: Estimate[]; later: Observation[] } {
  const all = recordings.flatMap(({ observations }) => observations);
  const first = kindOf(all[0]);
  const openings = recordings.map(({ observations }) => {
    const opens = (seen: Observation, i: number): boolean =>
      kindOf(seen) === first &&
      seen.action.interaction.intent === 'add' &&
      observations.findIndex(({ action }) => action.label === seen.action.label) === i;
    const end = observations.findIndex((seen, i) => !opens(seen, i));
    return end < 0 ? observations : observations.slice(0, end);
  });
  const opening = new Set(openings.flat());
  const later = all.filter((seen) => !opening.has(seen));
  const isOpening = recordings.length > 1 && openings.every(({ length }) => length > 0);
  if (!(isOpening && shareOf(later, (seen) => kindOf(seen) === first) < RARE_LATER))
    return { estimates: [], later: all };
  const basis = 'every recording opens with it, and it is rare after that';
  return { estimates: [{ settings: { first }, actions: opening.size, basis }], later };
}

export function gesturesOf(observations: readonly Observation[]): Estimate[] {
  const kinds = [...groupBy(observations, kindOf)];
  const shares = kinds.map(
    ([kind, { length }]) => [kind, Math.max(rounded(length / observations.length), 0.01)] as const,
  );
  const gesture = kinds.length === 1 ? kinds[0][0] : Object.fromEntries(shares);
  return [{ settings: { gesture }, actions: observations.length, basis: 'counted' }];
}

export function undoingOf(observations: readonly Observation[]): Estimate[] {
  const afterHarm = observations.filter(({ followsHarm }) => followsHarm);
  if (afterHarm.length === 0) return [];
  const share = shareOf(afterHarm, ({ action }) => action.undo);
  const cautious = share >= ALWAYS || (share > 0 && rounded(share));
  const basis = `${inPercent(share)} of the steps that lowered the Jaccard index were undone`;
  return [{ settings: { cautious }, actions: afterHarm.length, basis }];
}

/** The overlap that was enough lies between a recording's last and the best before it. */
export function stoppingOf(recordings: readonly Recording[]): Estimate[] {
  const ended = recordings.filter(({ trial }) => trial.stop === 'finished' || trial.stop === 'target-reached');
  if (ended.length === 0) return [];
  const enough = ended.map(({ trial }) => {
    const jaccards = trial.steps.map(({ measures }) => measures.jaccard ?? 0);
    const last = jaccards[jaccards.length - 1];
    return (last + Math.min(last, largest(jaccards.slice(0, -1)))) / 2;
  });
  const basis = `the median over ${counted(ended.length, 'recording')} that the user ended`;
  return [{ settings: { stop_at: Math.max(rounded(median(enough), 3), 0.001) }, actions: ended.length, basis }];
}
