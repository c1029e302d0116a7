import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { fit } from '../../src/workflows/fit.js';
import { run } from '../../src/workflows/run.js';
import { LIVER, SPLEEN } from '../servers/support.js';
import { ROOT, scratch, segsim } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { desk } from '../try/support.js';

const cwd = scratch();
const cases = [1, 2, 3].map((seed) => ({ generate: { seed, small: true } }));
const options = { cases, editors: ['slice-only'], steps: 6, jobs: 1 };
const [recorded, warn] = [join(cwd, 'recorded'), () => undefined];

beforeAll(() => run({ ...options, users: ['distance', 'novice'], out: recorded }));

test('fit writes a user that a run takes, and a page that calls no simulated user a person', async () => {
  const args = ['fit', 'recorded', '--user', 'distance', '--out', 'fits/mine.yaml', '--json'];
  const { status, stdout, stderr } = segsim(args, { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/too few.*18 actions/)]);
  const result = JSON.parse(stdout);
  expectToFit('fit.result', result);
  expect(result.user).toMatchObject({ name: 'mine', error: 'distance', slice: 'distance', inaccuracy: 0 });
  expect(parse(readFileSync(result.file, 'utf8'))).toEqual(result.user);

  const sameSlice = Object.fromEntries(result.comparison.map(({ who, traits }) => [who, traits.same_slice]));
  expect(sameSlice).toMatchObject({ recorded: 1, fitted: 1, distance: 1 });
  expect(sameSlice.volume).toBeLessThan(0.7);
  const page = /<main>(.*)<\/main>/s.exec(readFileSync(result.page, 'utf8'))[1];
  expect(page).toMatch(/too few/);
  expect(page).not.toMatch(/people/);

  const users = [result.file, { ...result.user, name: 'pasted' }, 'distance'];
  const { summary } = await run({ ...options, cases: cases[0], users, out: join(cwd, 'again') });
  expect(summary.map(({ user }) => user)).toEqual(['mine', 'pasted', 'distance']);
  expect([summary[0].final, summary[1].final]).toEqual([summary[2].final, summary[2].final]);
});

test('a single recording is fitted, and checked on nothing', async () => {
  const { comparison, too_few } = await fit(join(ROOT, 'test/fixtures/format-1/run'), { warn });
  expect([comparison, too_few]).toEqual([[], expect.stringMatching(/too few/)]);
});

writeFileSync(join(cwd, 'suite.yaml'), 'steps: 3\n');

test.each([
  { name: 'a baseline', runs: join(ROOT, 'test/fixtures/format-1/baseline'), message: /holds no masks/ },
  { name: 'no run', runs: cwd, message: /no run folder/ },
  { name: 'an unknown user', given: { users: ['novise'] }, message: /no run has a user "novise".*novice/ },
  { name: 'another ending', given: { out: join(cwd, 'user.json') }, message: /has to end in .yaml/ },
  { name: 'a file of the user', given: { out: join(cwd, 'suite.yaml') }, message: /is no earlier fit/ },
  { name: 'a misspelt option', given: { output: 'user.yaml' }, message: /no option "output"/ },
])('$name is refused', async ({ runs = recorded, given = {}, message }) => {
  await expect(fit(runs, { ...given, warn })).rejects.toThrow(message);
});

test("a sitting is fitted as a person's, with its measured times", async () => {
  const { sit, at } = desk();
  const { ask, draw, end } = await sit();
  await ask('standing');
  for (const voxel of [SPLEEN, LIVER, SPLEEN]) await draw([voxel]);
  await end();
  const { recordings, user } = await fit(at('sitting'), { warn });
  expect(recordings).toMatchObject({ users: ['Ana'], by_people: true, actions: 3 });
  expect(user).toMatchObject({ gesture: 'click', time: { click: 0.25 } });
  // Two changes of slice are too few to fit, so they keep their 0.4 s.
  expect(user.time.look + (2 / 3) * 0.4).toBeCloseTo(1.5, 1);
});
