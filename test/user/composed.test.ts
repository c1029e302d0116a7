import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/input-error.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { openRun } from '../../src/runs/open.js';
import { simulateTrial } from '../../src/simulation/trial.js';
import { usersOfEntry } from '../../src/user/entries.js';
import { createUser } from '../../src/user/named.js';
import { union } from '../../src/volume/mask-algebra.js';
import { expectRefusal, scratch, segsim } from '../support/cli.js';
import { block } from '../support/shapes.js';
import { caseOf, editorThat } from '../support/trials.js';

test.each([
  { entry: 'Novice', users: [['novice', 'novice', 0]] },
  { entry: 'unsteady', users: [['unsteady', 'unsteady', 1]] },
  { entry: 'click@2mm', users: [['click@2', 'click', 2]] },
  {
    entry: 'unsteady@0, .5',
    users: [
      ['unsteady@0', 'unsteady', 0],
      ['unsteady@0.5', 'unsteady', 0.5],
    ],
  },
  { entry: { name: 'me', inaccuracy: 2 }, users: [['me', 'me', 2]] },
  {
    entry: { name: 'me', inaccuracy: [1, 2] },
    users: [
      ['me@1', 'me', 1],
      ['me@2', 'me', 2],
    ],
  },
  { entry: { base: 'box', cautious: true }, users: [['box[cautious=true]', 'box[cautious=true]', 0]] },
])('$entry gives its names, family and inaccuracies', async ({ entry, users }) => {
  const specs = await usersOfEntry(entry, '.', {});
  expect(specs.map(({ name, family, inaccuracyMm }) => [name, family, inaccuracyMm])).toEqual(users);
});

test.each([
  { entry: 'unstedy', message: /Did you mean "unsteady"/ },
  { entry: 'constructor', message: /no user is called/ },
  { entry: 'unsteady@', message: /"" is no inaccuracy/ },
  { entry: 'unsteady@-1', message: /"-1" is no inaccuracy/ },
  { entry: 'unsteady@1,500', message: /"500" is no inaccuracy/ },
  { entry: 'missing.ts', message: /missing.ts: there is no such file/ },
  { entry: { base: 'cvpr2025', cautious: true }, message: /"cautious" does not go with the user cvpr2025/ },
  { entry: { script: 'finds', inaccuracy: 1 }, message: /"inaccuracy" does not go with a script/ },
  { entry: { script: '.' }, message: /holds no script/ },
])('$entry is refused', async ({ entry, message }) => {
  const refusal = await usersOfEntry(entry, scratch(), {}).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toMatch(message);
});

describe('a module', () => {
  const size = [20, 12, 9] as const;
  const body = block(size, [0, 0, 0], [4, 9, 1]);
  const islands = [block(size, [8, 0, 3], [11, 4, 5]), block(size, [16, 0, 6], [18, 4, 8])];
  const theCase = caseOf(islands.reduce(union, body), body);

  async function trialOf(text) {
    const folder = scratch();
    writeFileSync(join(folder, 'own.mjs'), text);
    const [spec] = await usersOfEntry('own.mjs', folder, {});
    const editor = { ...editorThat((mask) => mask.fill(0, 0, 1)), accepts: ['sketch', 'scribble'] };
    return simulateTrial({
      key: { case: 'case', editor: 'test', user: spec.name, seed: 0 },
      theCase,
      user: await createUser(spec),
      host: inProcessHost(editor),
      steps: 5,
    });
  }

  test('may replace every part', async () => {
    const trial = await trialOf(`export default {
      name: 'smallest-last',
      gesture: 'scribble',
      rateError: ({ voxels }) => -voxels,
      rateSlice: ({ view, slice, lastSlice }) => (view === 'coronal' && slice === lastSlice ? -1 : -2),
      draw: ({ voxels }) => ({ strokes: [{ voxels: voxels.slice(0, 2) }] }),
      isContent: ({ jaccard }) => jaccard < 100 / 205,
    }`);
    expect([trial.user, trial.stop, trial.steps.length]).toEqual(['smallest-last', 'target-reached', 2]);
    expect(trial.steps[1].action.interaction).toMatchObject({
      ...{ kind: 'scribble', intent: 'remove', view: 'coronal', slice: 4, marks: [] },
      strokes: [
        {
          closed: false,
          voxels: [
            [16, 4, 6],
            [17, 4, 6],
          ],
        },
      ],
    });
  });

  test('keeps a memory through a trial, and starts each trial with an empty one', async () => {
    const folder = scratch();
    const text = `export default {
      rateSlice({ view }, { memory, previous, step }) {
        memory.steps = step;
        memory.views ??= new Set();
        memory.views.add(previous?.view);
        return memory.views.has(view) ? 0 : 1;
      },
      isContent: (_, memory) => memory.steps === 2,
    }`;
    writeFileSync(join(folder, 'own.mjs'), text);
    const user = await createUser((await usersOfEntry('own.mjs', folder, {}))[0]);
    for (const seed of [0, 1]) {
      const key = { case: 'case', editor: 'test', user: 'own', seed };
      const host = inProcessHost(editorThat(() => 'refused'));
      const { steps, stop } = await simulateTrial({ key, theCase, user, host, steps: 5 });
      expect(steps.slice(1).map(({ action }) => action.interaction.view)).toEqual(['axial', 'coronal']);
      expect(stop).toBe('target-reached');
    }
  });

  test.each([
    { text: 'export default {}', message: /default export/ },
    { text: 'export default 5', message: /own.mjs: expected object/ },
    { text: 'export default { rateErrors() {} }', message: /rateErrors/ },
    { text: 'export default { draw: "box" }', message: /draw: it must be a function/ },
    { text: 'export default { rateError() { throw new Error("oops"); } }', message: /rateError\(\) failed \(oops\)/ },
    { text: 'export default { rateSlice: () => NaN }', message: /rateSlice\(\) returned NaN/ },
    { text: 'export default { draw: () => ({ strokes: [{ voxels: [[0, 0, 99]] }] }) }', message: /off the grid/ },
  ])('$text is refused', async ({ text, message }) => {
    const refusal = await trialOf(text).catch((error) => error);
    expect(refusal).toBeInstanceOf(InputError);
    expect(refusal.message).toMatch(message);
  });
});

describe('in a suite', () => {
  const CASES = 'cases: { generate: { small: true } }\nsteps: 1\n';

  test('users are composed from parts or loaded from beside it, and run.json holds no path of theirs', () => {
    const folder = scratch();
    writeFileSync(
      join(folder, 'own.ts'),
      "export default { base: 'lasso', rateError: (e: { voxels: number }) => e.voxels };",
    );
    const users =
      'users:\n  - ./own.ts\n  - { Name: rough, Gesture: Click, Inaccuracy: [0, 2], Cautious: yes, views: coronal }\n';
    writeFileSync(join(folder, 'suite.yaml'), `${CASES}editors: random-walker\n${users}`);
    const out = join(scratch(), 'run');
    const { status, stdout, stderr } = segsim(['run', join(folder, 'suite.yaml'), '--out', out, '--no-images']);
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(/NoC@0.87.*\nrandom-walker +rough@0 .*\nrandom-walker +rough@2 /);
    const played = [...openRun(out).trials()].map(({ user, steps }) => [user, steps[1].action.interaction.kind]);
    expect(played).toEqual([
      ['own', 'lasso'],
      ['rough@0', 'click'],
      ['rough@2', 'click'],
    ]);
    expect(openRun(out).manifest.users[2]).toMatchObject({ inaccuracyMm: 2, cautious: true, views: ['coronal'] });
    expect(readFileSync(join(out, 'run.json'), 'utf8')).not.toContain('own.ts');
  });

  test('a user and an editor with no gesture in common are refused before the run', () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'suite.yaml'), `${CASES}editors: slice-only\nusers: [volume, click]\n`);
    expectRefusal(segsim(['run', 'suite.yaml'], { cwd }), /user click \(click\) and the editor slice-only \(sketch\)/);
    expect(readdirSync(cwd)).toEqual(['suite.yaml']);
  });
});
