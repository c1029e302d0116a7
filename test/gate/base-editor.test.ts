// What the old version settles, where the gate can run it too.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seedsToAdd } from '../../src/gate/base-editor.js';
import { scratch } from '../support/cli.js';
import { moduleEditor } from '../support/editors.js';
import { gate, repository, SUITE, typed } from './support.js';

/** It paints the stroke, and then runs `more`. */
const pencil = (more = '') =>
  moduleEditor(`const { step } = context; paint(); ${more}; return mask;`, { accepts: ['scribble'] });

async function gateBy(old: string, more = {}) {
  const folder = repository();
  writeFileSync(join(folder, 'suite.yaml'), SUITE.replace('6', '8'));
  const options = { users: ['scribble'], ...more };
  await gate(folder, { ...options, editors: [old], update: true });
  return (editor: string, base_editor?: string, rest = {}) =>
    gate(folder, { ...options, ...rest, editors: [editor], base_editor });
}

/** The new version leaves a harmless mark, which the old one never makes. Lockstep's masks therefore never have it. */
const MARK = 'const at = 20 + nx * (22 + ny * 15); if (step === 1) mask[at] = 0';
const spikeOnMark = 'if (step === 2 && !mask[20 + nx * (22 + ny * 15)]) mask[0] = 1';

test('a spike on an input of the new trial counts only where the old version does not share it', async () => {
  const [sound, flawed] = [pencil(), pencil(spikeOnMark)];
  const next = pencil(`${MARK}; ${spikeOnMark}`);
  const margins = { lockstep_gain: 1, max_seeds: 1 };
  const byFlawed = await gateBy(flawed, { margins });
  const doubted = await byFlawed(next);
  expect(doubted.findings[0]).toMatchObject({
    check: 'spike',
    outcome: 'unsure',
    message: expect.stringContaining('--base-editor'),
  });
  expect((await byFlawed(next, flawed)).verdict).toBe('pass');
  await expect(byFlawed(next, next)).rejects.toThrow('is not the version that made the baseline');

  const { findings } = await (await gateBy(sound, { margins }))(next, sound);
  expect(findings[0]).toMatchObject({
    check: 'spike',
    outcome: 'fail',
    message: expect.stringContaining('the old version gives'),
  });
});

/** Where `helps` holds, it also mends a part of the mask that the user did not ask for. With seed 2 it crashes. */
const lucky = (helps: string) =>
  pencil(`if (${helps}) for (let x = 13; x < 17; x++) for (let y = 15; y < 22; y++) mask[x + nx * (y + ny * 15)] = 1;
    if (opened.seed === 2 && step === 3) throw new Error('unlucky')`);

test('while there is no verdict, seeds are added, and a finding with such a seed can be repeated', async () => {
  const old = pencil();
  const judge = await gateBy(old, { expect: 'better', margins: { drift_jaccard: 0.001, max_seeds: 4 } });
  const next = lucky("opened.case === 'a' && opened.seed === 0");
  expect((await judge(next)).verdict).toBe('unsure');

  const { verdict, findings, notes } = await judge(next, old);
  expect([verdict, notes[0]]).toEqual(['fail', expect.stringContaining('ran with 3 more seeds, of at most 4')]);
  expect(findings[0]).toMatchObject({ check: 'failure', seed: 2, step: 3 });
  expect(typed(findings[0].replay.replace(/--editor \S+/, ''), scratch()).result.failure).toContain('unlucky');

  const steady = await judge(lucky("opened.case === 'a'"), old);
  expect([steady.verdict, steady.notes[0]]).toEqual([
    'unsure',
    expect.stringContaining('More seeds gave the same trials'),
  ]);
});

test.each([
  { seeds: [0], budget: 8, looks: [[1], [2, 3], [4, 5, 6, 7]] },
  {
    seeds: [7, 3, 5],
    budget: 8,
    looks: [
      [8, 9, 10],
      [11, 12],
    ],
  },
  { seeds: [1, 2], budget: 2, looks: [] },
])('the seeds $seeds double up to $budget', ({ seeds, budget, looks }) => {
  expect(seedsToAdd(seeds, budget)).toEqual(looks);
});
