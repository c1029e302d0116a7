// Where a loss lies, if most of it lies in one kind of step.
import { groupBy, range } from '../base/collections.js';
import { largest, mean, sum, variance } from '../base/summary-statistics.js';
import type { Margins } from '../suites/gate-keys.js';
import { lostShare, shiftsInLockstep, stepsPast } from './checks/lockstep.js';
import type { Circumstance, TrialPair } from './checks/pair.js';

/** A kind of step holds the loss where it has this much of it, in at most this share of the steps. */
const LEAST_OF_LOSS = 0.8;
const MOST_OF_STEPS = 0.7;
/** Many kinds are tried, so its steps have to lose more than the others by this many standard errors. */
const LEAST_Z = 3.5;

interface LostStep extends Circumstance {
  readonly step: number;
  readonly voxelMm: number;
  /** The share of its gain that it loses, or 1 where its hausdorff is worse by more than the margin. */
  readonly loss: number;
}

interface Kind {
  /** Kinds of one family are alternatives, of which the clearest is named. */
  readonly family: string;
  readonly words: string;
  readonly has: (step: LostStep) => boolean;
}

function kindsOf(steps: readonly LostStep[]): Kind[] {
  const each = (family: 'view' | 'intent' | 'kind', words: (value: string) => string): Kind[] =>
    [...new Set(steps.map((step) => step[family]))].map((value) => {
      return { family, words: words(value), has: (step) => step[family] === value };
    });
  const ladder = (family: string, limits: number[], words: (limit: number) => string, has: typeof isLate): Kind[] =>
    limits.map((limit) => ({ family, words: words(limit), has: (step) => has(step, limit) }));
  const isLate = ({ step }: LostStep, first: number): boolean => step >= first;
  const lastStep = largest(steps.map(({ step }) => step));
  const lateSteps = [...new Set(range(20).map((i) => Math.ceil((lastStep * (i + 1)) / 20)))];
  return [
    ...each('view', (view) => `in the ${view} view`),
    ...each('intent', (intent) => `in steps that ${intent}`),
    ...each('kind', (kind) => `in steps with a ${kind}`),
    ...ladder(
      'thick',
      [5, 4, 3, 2],
      (mm) => `in slices of ${mm} mm or thicker`,
      (step, mm) => step.voxelMm >= mm - 0.01,
    ),
    ...ladder('late', lateSteps, (step) => `in late steps, from step ${step} on`, isLate),
    ...ladder(
      'edge',
      [1, 3, 8, 15],
      (mm) => `near the grid's edge, within ${mm} mm`,
      (step, mm) => step.edgeMm <= mm,
    ),
  ];
}

/** Without lockstep, two trials have the same inputs up to the step at which they part. */
function onSameInputs(pair: TrialPair): TrialPair {
  const { next, lockstep, partedAt } = pair;
  const steps = next.steps.slice(0, (partedAt ?? Infinity) + 1);
  return lockstep ? pair : { ...pair, lockstep: { ...next, steps, departures: [], changedSteps: 0, worst: [] } };
}

function lostSteps(pair: TrialPair, { lockstep_mm }: Margins): LostStep[] {
  const [worse, better] = ([1, -1] as const).map((sign) => stepsPast(pair, lockstep_mm, sign).map(({ step }) => step));
  return shiftsInLockstep(pair).jaccard.flatMap((shift) => {
    const { step } = shift;
    const loss = worse.includes(step) ? 1 : better.includes(step) ? -1 : lostShare(shift);
    const circumstance = pair.circumstances.at(step - 1);
    return circumstance ? { ...circumstance, step, voxelMm: pair.voxelMm, loss } : [];
  });
}

/** A note on the kinds of step that hold the loss, if any do. */
export function concentrationNotes(pairs: readonly TrialPair[], margins: Margins): string[] {
  const steps = pairs.flatMap((pair) => lostSteps(onSameInputs(pair), margins));
  const losses = steps.map(({ loss }) => loss);
  const deviation = Math.sqrt(variance(losses));
  const holders = kindsOf(steps).flatMap((kind) => {
    const [inside, outside] = [true, false].map((is) =>
      steps.filter((step) => kind.has(step) === is).map((s) => s.loss),
    );
    const z = (mean(inside) - mean(outside)) / (deviation * Math.sqrt(1 / inside.length + 1 / outside.length));
    const ofLoss = sum(inside) / (sum(inside) + Math.max(0, sum(outside)));
    const ofSteps = inside.length / steps.length;
    const isRepeated = inside.filter((loss) => loss > deviation).length > 1;
    const holds = sum(inside) > 0 && isRepeated && ofLoss >= LEAST_OF_LOSS && ofSteps <= MOST_OF_STEPS && z >= LEAST_Z;
    return holds ? { ...kind, z, ofLoss, ofSteps } : [];
  });
  const clearest = [
    ...groupBy(
      holders.sort((a, b) => b.z - a.z),
      ({ family }) => family,
    ).values(),
  ];
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  return clearest.slice(0, 2).map(([{ words, ofLoss, ofSteps }]) => {
    const shares = `${percent(ofLoss)} of it in ${percent(ofSteps)} of the steps`;
    return `The loss of ${pairs[0].next.editor} lies ${words}: ${shares}.`;
  });
}
