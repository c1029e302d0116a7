// Changes that teams really make to their tools, each with the verdict that an engineer would want.
import { beforeAll, describe, expect, test } from 'vitest';
import { withCase, withEdit, withResult } from '../../bench/planted/tamper.js';
import { erratic, prompted } from '../../bench/versions/erratic.js';
import { versionOf, withSlips } from '../../bench/versions/tool.js';
import randomWalker from '../../editors/random-walker.js';
import sliceOnly from '../../editors/slice-only.js';
import variational from '../../editors/variational.js';
import { verdictText } from '../../reports/verdict-text.js';
import { range } from '../../src/base/collections.js';
import { generateCase } from '../../src/cases/phantom.js';
import { boundary } from '../../src/kernels/boundary.js';
import { difference, intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { emptyMask } from '../../src/volume/mask.js';
import { moveMask } from '../../src/volume/move.js';
import { gateBy } from './versions.js';

const LESIONS = range(8).map((seed) => generateCase(`lesion-${seed}`, { seed, small: true }));
const FROM_EMPTY = LESIONS.map((theCase) => ({ ...theCase, initial: emptyMask(theCase.grid.size) }));

const verdictsOf = async (gate, versions) => {
  const verdicts = [];
  for (const version of versions) verdicts.push((await gate(version)).verdict);
  return verdicts;
};

describe.each([
  { name: 'a model that edits the mask', tool: erratic, cases: LESIONS, better: { reach: 1.3, error: 0.15 } },
  {
    name: 'a click tool that starts from nothing',
    tool: prompted,
    cases: FROM_EMPTY,
    better: { reach: 0.7, error: 0.3 },
  },
])('$name, and errs at random', ({ tool, cases, better }) => {
  const trained = (training: string, skill = {}, slips = {}) =>
    withSlips(versionOf(tool(training, skill)), training, { specks: 0.04, ...slips });
  let gate;
  beforeAll(async () => void (gate = await gateBy(trained('base'), cases, { user: 'click', steps: 20 })));

  test('equally good retrainings pass', async () => {
    expect(
      await verdictsOf(
        gate,
        ['a', 'b', 'c'].map((name) => trained(name)),
      ),
    ).toEqual(['pass', 'pass', 'pass']);
  });

  test('a better version passes, also where it has to be better', async () => {
    expect((await gate(trained('d', better), { expect: 'better' })).summary).toMatch(/^The new version is better/);
  });

  test('one that ignores edits or leaves specks fails', async () => {
    const faulty = [trained('e', {}, { ignored: 0.25 }), trained('g', {}, { specks: 0.28 })];
    expect(await verdictsOf(gate, faulty)).toEqual(['fail', 'fail']);
  });
});

describe('sketch editors', () => {
  test('a better algorithm passes, though some of its steps are worse', async () => {
    const result = await (await gateBy(sliceOnly, LESIONS.slice(0, 6), { steps: 4 }))(variational);
    expect([result.verdict, result.effects[0].outcome]).toEqual(['pass', 'better']);
  });

  test("a library's fix that changes most steps a little passes", async () => {
    const withOldLibrary = withResult(({ before, after, interaction }) => {
      const rim = intersect(difference(before, after), boundary(after));
      return interaction.intent === 'add' ? subtract(after, rim) : after;
    });
    expect(
      (await (await gateBy(withOldLibrary(variational), LESIONS.slice(0, 6), { steps: 4 }))(variational)).verdict,
    ).toBe('pass');
  });
});

describe('a random-walker click tool', () => {
  const tuned = (changes) => withCase(({ options }) => ({ options: { ...options, ...changes } }))(randomWalker);
  let gate;
  beforeAll(async () => void (gate = await gateBy(tuned({ reach: 0.5 }), LESIONS, { user: 'click', steps: 8 })));

  test('a parameter that is 8% higher passes', async () => {
    expect((await gate(tuned({ reach: 0.5, beta: 1.08 }))).verdict).toBe('pass');
  });

  test('a gain passes, and is printed', async () => {
    expect(verdictText(await gate(randomWalker))).toMatch(
      /^PASS: The new version is better .* went from 0\.\d+ to 0\.\d+/,
    );
  });

  test('a prior that ruins one case while the others gain gives no verdict, and names the case', async () => {
    const { reference, grid } = LESIONS[3];
    const brightNeighbour = moveMask(reference, grid, {
      ...grid,
      originMm: grid.originMm.map((mm, axis) => mm + (axis ? 0 : 20)),
    });
    const withPrior = withResult(({ after, editorCase }) =>
      editorCase.case === 'lesion-3' ? union(after, brightNeighbour) : after,
    );
    const { verdict, findings } = await gate(withPrior(randomWalker));
    expect(verdict).toBe('unsure');
    expect(findings).toMatchObject([
      { check: 'harm', case: 'lesion-3', message: expect.stringContaining('below its start') },
    ]);
  });

  test('a stale cache fails', async () => {
    const cachedBySlice = withEdit((edit) => {
      const answers = new Map();
      return async (mask, interaction, context) => {
        const key = `${interaction.view} ${interaction.slice >> 2}`;
        if (!answers.has(key)) answers.set(key, await edit(mask, interaction, context));
        return answers.get(key);
      };
    });
    expect((await gate(cachedBySlice(tuned({ reach: 0.5 })))).verdict).toBe('fail');
  });

  test('forgotten prompts fail', async () => {
    const version = (forgets: boolean) => versionOf(prompted('base', { forgets }));
    const { findings } = await (await gateBy(version(false), FROM_EMPTY, { user: 'click' }))(version(true));
    expect(findings).toContainEqual(expect.objectContaining({ outcome: 'fail', measure: 'forgetful_steps' }));
  });
});
