// From two runs to a verdict.
import { groupBy } from '../base/collections.js';
import { counted } from '../base/text-table.js';
import { checked } from '../formats/yaml.js';
import type { Run } from '../runs/open.js';
import { gateSchema, type Margins } from '../suites/gate-keys.js';
import { checkDrift } from './checks/drift.js';
import { checkFailures } from './checks/failure.js';
import { checkLockstep } from './checks/lockstep.js';
import type { TrialPair } from './checks/pair.js';
import { checkSpeed } from './checks/speed.js';
import { checkSpikes } from './checks/spike.js';
import { noiseText, widened, type Noise, type Noises } from './noise.js';
import { unpaired } from './pairing.js';
import { verdictOf, type Check, type Finding, type Observation, type Verdict } from './verdict.js';

/** All checks on the pairs of one editor, the most telling first. */
export function judgeEditor(pairs: readonly TrialPair[], margins: Margins, steps: number): Observation[] {
  return [
    ...checkFailures(pairs, margins),
    ...checkSpikes(pairs, margins),
    ...checkLockstep(pairs, margins),
    ...checkDrift(pairs, margins, steps),
    ...checkSpeed(pairs, margins),
  ];
}

/** The same within margins that its noise has widened, with a note on what only these let pass. */
function judgeNoisyEditor(pairs: readonly TrialPair[], margins: Margins, steps: number, noise: Noise): Observation[] {
  const failuresOf = (seen: readonly Observation[]): Finding[] =>
    seen.filter((each) => typeof each !== 'string').filter(({ outcome }) => outcome === 'fail');
  const seen = judgeEditor(pairs, widened(margins, noise), steps);
  const hidden = failuresOf(seen).length > 0 ? [] : failuresOf(judgeEditor(pairs, margins, steps));
  const notes = hidden.slice(0, 1).map((first) => {
    const example = `${first.check} in ${first.case ?? 'all cases'}: ${first.message}`;
    return `The plain margins would give ${counted(hidden.length, 'finding')}, such as ${example}.`;
  });
  return [noiseText(pairs[0].base.editor, noise), ...notes, ...seen];
}

export interface Comparison {
  readonly base: Run;
  readonly next: Run;
  readonly pairs: readonly TrialPair[];
  readonly margins: Margins;
  readonly noises: Noises;
  /** What further checks saw. */
  readonly others: Partial<Record<Check, readonly Observation[]>>;
}

export function judgeRuns({ base, next, pairs, margins, noises, others }: Comparison): Verdict {
  const observations = [...groupBy(pairs, (pair) => pair.base.editor)].flatMap(([editor, own]) => {
    const noise = noises.get(editor);
    const { steps } = next.manifest.settings;
    return noise ? judgeNoisyEditor(own, margins, steps, noise) : judgeEditor(own, margins, steps);
  });
  const inLockstep: Check[] = pairs.some(({ lockstep }) => lockstep) ? ['lockstep'] : [];
  return verdictOf([...unpaired(base, next), ...observations, ...Object.values(others).flat()], {
    checks: ['failure', 'spike', 'drift', ...inLockstep, ...(Object.keys(others) as Check[])],
    cases: [...new Set(pairs.map((pair) => pair.next.case))],
  });
}

/** The default margins, overridden by a suite's and then by the caller's. */
export const marginsOf = (ofSuite?: Partial<Margins>, own?: Partial<Margins>): Margins =>
  checked(gateSchema, { ...ofSuite, ...own }, `The margins are: ${Object.keys(gateSchema.shape).join(', ')}.`);
