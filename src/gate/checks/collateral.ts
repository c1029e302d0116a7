// On a label map, an edit of one label that costs another label voxels which were right.
import { groupBy } from '../../base/collections.js';
import { sum } from '../../base/summary-statistics.js';
import type { Margins } from '../../suites/gate-keys.js';
import { shown, type ScoredTrial } from '../scores.js';
import { findingAt, placeOf } from '../verdict.js';
import { GROSS, type Sign, type TrialPair } from './pair.js';

interface Bite {
  readonly step: number;
  readonly edited: number | undefined;
  readonly harmed: number;
  readonly mm3: number;
  readonly isNew: boolean;
}

const bitesOf = ({ steps }: ScoredTrial, isNew: boolean): Bite[] =>
  steps.flatMap(({ step, action, collateral = [] }) =>
    collateral.map(({ label, mm3 }) => ({ step, edited: action?.label, harmed: label, mm3, isNew })),
  );

/** A sign for each two labels of which one costs the other twice as much as in the base, or half. */
function signsOf({ base, next, lockstep, labels }: TrialPair, marginMm3: number): Sign[] {
  const nameOf = (label?: number): string => labels?.find((each) => each.label === label)?.name ?? String(label);
  const bites = [...bitesOf(base, false), ...bitesOf(lockstep ?? next, true)];
  return [...groupBy(bites, ({ edited, harmed }) => `${edited} ${harmed}`).values()].flatMap((own) => {
    const [old, fresh] = [false, true].map((isNew) => own.filter((bite) => bite.isNew === isNew));
    const [was, now] = [old, fresh].map((each) => sum(each.map(({ mm3 }) => mm3)));
    if (Math.max(was, now) <= 2 * Math.min(was, now) + marginMm3) return [];
    const shownBy = (now > was ? fresh : old).sort((a, b) => b.mm3 - a.mm3);
    const [edited, harmed] = [own[0].edited, own[0].harmed].map(nameOf);
    const volumes = `${shown('collateral_mm3', now)} that were right, not ${shown('collateral_mm3', was)} as in the base`;
    const finding = findingAt(placeOf(next, Math.min(shownBy[0].step, (lockstep ?? next).steps.length - 1)), {
      ...{ check: 'collateral', by: 'label', group: harmed, aspect: edited },
      ...{ measure: 'collateral_mm3', base: was, new: now, outcome: now > was ? 'fail' : 'pass' },
      message: `edits of ${edited} take from ${harmed} ${volumes}`,
    });
    return [{ finding, steps: shownBy.length, isOnSameInput: true, isGross: now > GROSS * (was + marginMm3) }];
  });
}

export const collateralSigns = (pairs: readonly TrialPair[], { collateral_mm3 }: Margins): Sign[] =>
  pairs.flatMap((pair) => signsOf(pair, collateral_mm3));
