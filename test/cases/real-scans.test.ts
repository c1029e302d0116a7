// Real scans, against values that other programs worked out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/workflows/inspect.js';
import { measure } from '../../src/workflows/measure.js';
import { hasShared, SHARED } from '../support/needs.js';

const isThere = hasShared();
const data = (...parts: string[]) => join(SHARED, 'data', ...parts);
const expectedIn = <Value>(folder: string) =>
  Object.entries<Value>(isThere ? JSON.parse(readFileSync(data(folder, 'expected.json'), 'utf8')) : {});

/** Within a share of the expected value. */
const near = (value: number | null, share: number) =>
  value === null ? null : expect.closeTo(value, -Math.log10(2 * share * Math.max(Math.abs(value), 0.01)));

interface File {
  series?: string;
  size: number[];
  spacing: number[];
  origin: number[];
  labels?: Record<string, number>;
  layers?: Record<string, number>[];
}

describe.skipIf(!isThere)('real scans', () => {
  test.each(expectedIn<{ measures: Record<string, number | null> }>('.'))(
    '%s has its measures',
    async (name, { measures }) => {
      const [initial, reference] = ['initial', 'reference'].map((role) => data('cases', name, `${role}.nii.gz`));
      const found = await measure(initial, reference, { measures: Object.keys(measures) as never });
      expect(found).toEqual(
        Object.fromEntries(Object.entries(measures).map(([key, value]) => [key, near(value, 1e-5)])),
      );
    },
  );

  test.each(expectedIn<File>('formats'))('%s has its grid and labels', async (name, file) => {
    const { series, labels, layers = labels && [labels] } = file;
    const found = await inspect(data('formats', name), { image: series && data('formats', series) });
    // A SEG's own extent, and the third axis of a 2D file, are the reader's choice.
    for (const key of name.endsWith('.dcm') ? [] : (['size', 'spacing', 'origin'] as const)) {
      expect(found[key].slice(0, file[key].length)).toEqual(file[key].map((value) => near(value, 1e-3)));
    }
    if (layers) expect(Object.values(found.labels).sort()).toEqual(layers.flatMap(Object.values).sort());
  });
});
