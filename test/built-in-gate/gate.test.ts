import { join } from 'node:path';
import { assertNoRegression } from 'segsim';
import { expect, test } from 'vitest';
import { scratch } from '../support/cli.js';

function gate(name) {
  const baseline = join(import.meta.dirname, name);
  return assertNoRegression({ suite: `${baseline}.yaml`, baseline, out: scratch() });
}

test('the built-in editors are no worse than their baseline, which "npm run gate:update" renews', () =>
  gate('current'));

test("the first release's baseline for clicks still passes", () => gate('clicks'));

test("the first release's baseline for sketches still passes, and says that variational has changed", async () => {
  expect((await gate('sketches')).notes.join('\n')).toMatch(/version 1 of the built-in editor variational/);
});
