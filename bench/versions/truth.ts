// What a new version really is beside its base, as all cases of both parts together show it.
import type { TrialPair } from '../../src/gate/checks/pair.js';
import { MEANS } from '../../src/gate/gated-figures.js';
import { weigh } from '../../src/gate/weighing.js';
import { valueAt } from '../../src/runs/figures.js';
import type { Margins } from '../../src/suites/gate-keys.js';
import type { Family } from './families.js';
import { STEPS } from './simulate.js';

export const TRUTHS = ['equally good', 'better', 'clearly worse', 'measurably worse'] as const;
export type Truth = (typeof TRUTHS)[number];

/** `pairs` has every case. A version that is past a margin in both directions is worse. */
export function truthOf([base, next]: [string, string], family: Family, pairs: TrialPair[], margins: Margins): Truth {
  if (Object.hasOwn(family.faulty, next)) return 'clearly worse';
  if (family.arePeersEqual && [base, next].every((name) => name.startsWith('peer'))) return 'equally good';
  const losses = MEANS.map((figure) => (weigh(figure, pairs, STEPS)?.loss ?? 0) / figure.margin(margins, STEPS));
  if (losses.some((loss) => loss > 1)) return 'measurably worse';
  return losses.some((loss) => loss < -1) ? 'better' : 'equally good';
}

/** It ends more than 0.05 below its start and did not before, or it loses more than 0.15 in mean jaccard. */
export function isClearlyHarmed(pair: TrialPair): boolean {
  const [baseFall, nextFall] = [pair.base, pair.next].map(
    (trial) => (valueAt(trial, 'jaccard', 0) ?? 0) - (valueAt(trial, 'jaccard', STEPS) ?? 0),
  );
  return (nextFall > 0.05 && baseFall <= 0.05) || (weigh(MEANS[0], [pair], STEPS)?.loss ?? 0) > 0.15;
}
