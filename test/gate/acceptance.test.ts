// What an accepted finding covers, and what it must not hide.
import { expect, test } from 'vitest';
import { accepting, withAcceptances } from '../../src/gate/acceptance.js';
import { chance, curve, jittered, judged, pair, retrained, STEADY } from './pairs.js';

const spiked = (...steps: number[]) => ({
  ...STEADY,
  hausdorff: curve(20, -0.5, Object.fromEntries(steps.map((step, i) => [step, 5 - i]))),
});
const inLockstep = (...steps: number[]) => judged([pair('a', STEADY, STEADY, spiked(...steps))]);
const acceptAll = (verdict) =>
  accepting(
    [],
    verdict,
    verdict.findings.map(({ id }) => id),
    'known',
  );

test.each([
  { steps: [15], verdict: 'pass' },
  { steps: [16], verdict: 'pass' },
  { steps: [9], verdict: 'fail' },
  { steps: [15, 18], verdict: 'fail' },
])('an accepted bad step 15 gives $verdict for bad steps $steps', ({ steps, verdict }) => {
  expect(withAcceptances(inLockstep(...steps), acceptAll(inLockstep(15))).verdict).toBe(verdict);
});

test('a finding that speaks for the whole suite cannot be accepted', () => {
  const unedited = { jaccard: [0.8] };
  const verdicts = [judged(retrained(chance(2)), { expect: 'same' }), judged([pair('a', unedited, unedited)])];
  for (const verdict of verdicts) expect(() => acceptAll(verdict)).toThrow(/cannot be accepted.*--update/);
});

test('an accepted drift hides no ruined case, and an accepted crash no doubt', () => {
  const ruined = (index: number) => (index ? {} : { next: { jaccard: [...jittered().jaccard.slice(0, -1), 0.3] } });
  const drifting = retrained(
    chance(8, 0.001).map((loss) => loss + 0.025),
    ruined,
  );
  const crashed = pair('crashed', STEADY, { ...STEADY, failure: 'crash' });
  const doubtful = [...retrained(chance(16).map((loss) => loss + 0.0115)), crashed];
  const doubtsIn = (pairs, isAccepted) =>
    judged(pairs, {}, { isAccepted })
      .findings.filter(({ outcome }) => outcome === 'unsure')
      .map(({ check }) => check);
  expect([drifting, doubtful].map((pairs) => doubtsIn(pairs, () => false))).toEqual([[], []]);
  expect([drifting, doubtful].map((pairs) => doubtsIn(pairs, () => true))).toEqual([['harm'], ['drift']]);
});
