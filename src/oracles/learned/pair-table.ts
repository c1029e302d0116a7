// The table that a model learns from: a row for each pair of masks.
import { InputError, type Warn } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import { given } from '../../cases/source.js';
import { examplesOf, MAX_EXAMPLES, type Example, type Examples } from './examples.js';
import { groupCount } from './folds.js';
import { judgedBefore, type Ledger } from './ledger.js';
import type { PairMeasurer } from './pair-store.js';
import { FAMILIES, type AttributeKey, type Family } from './settings.js';
import { consistencyOf } from './verdicts.js';

const MIN_EXAMPLES = 10;
export const MAX_CLASSES = 50;

export interface PairTable {
  readonly attributes: readonly string[];
  /** NaN stands for a missing value, and an empty text for a missing class. */
  readonly rows: readonly Example[];
}

/** A row for each two judged versions of a case that Table 3 gives a class, once for each reviewer of the later one. */
export async function pairsOf(
  ledger: Ledger,
  keys: readonly AttributeKey[],
  measure: PairMeasurer,
): Promise<PairTable> {
  const rows: Example[] = [];
  for (const later of ledger.entries) {
    for (const earlier of judgedBefore(ledger, later)) {
      const classes = later.reviews.flatMap(({ verdict }) => consistencyOf(earlier.verdict, verdict) ?? []);
      if (classes.length === 0) continue;
      const { measures } = await measure(earlier, later, keys);
      const values = keys.map((key) => measures[key] ?? NaN);
      rows.push(
        ...classes.map((each) => ({ ...given({ case: later.case, group: later.group }), values, class: each })),
      );
    }
  }
  if (rows.length > 0) return { attributes: keys, rows };
  const remedy = 'A pair needs two versions of a case with verdicts by a person, at least one of them "correct".';
  throw new InputError({ file: ledger.file, problem: 'there are too few pairs to learn from: none', remedy });
}

/** A table's attributes of one family; `all` takes any that it has. */
export const attributesIn = (attributes: readonly string[], family: Family): string[] =>
  attributes.filter((name) => family === 'all' || FAMILIES[family].some((key) => key === name));

/** The table's complete rows, if there are enough of them to learn from. */
export function examplesIn(file: string, table: PairTable, family: Family, warn: Warn): Examples {
  const fail = (problem: string, remedy: string): never => {
    throw new InputError({ file, problem, remedy });
  };
  const attributes = attributesIn(table.attributes, family);
  if (attributes.length === 0) fail(`the table has none of the ${family} measures`, 'Leave --attributes out.');
  if (table.rows.length > MAX_EXAMPLES)
    fail(`the table has more than the limit of ${MAX_EXAMPLES} rows`, 'Take a sample.');
  const places = attributes.map((name) => table.attributes.indexOf(name));
  const blank = attributes.find((_, i) => table.rows.every(({ values }) => Number.isNaN(values[places[i]])));
  if (blank && table.rows.length > 0) fail(`the column "${blank}" has no values`, 'Fill it in, or delete it.');
  const complete = table.rows
    .map((row) => ({ ...row, values: places.map((place) => row.values[place]) }))
    .filter((row) => row.class !== '' && !row.values.some(Number.isNaN));
  const lost = table.rows.length - complete.length;
  if (lost > 0)
    warn(`${file}: left out ${counted(lost, 'row')} with missing values, such as the distances to an empty mask.`);

  const isOneGroup = complete.length > 0 && complete.every(({ group }) => group && group === complete[0].group);
  if (isOneGroup) warn(`${file}: all rows have one group, so validation keeps only each case together.`);
  const examples = examplesOf(
    attributes,
    isOneGroup ? complete.map((row) => ({ ...row, group: undefined })) : complete,
  );
  const { classes } = examples;
  if (classes.length === 1) {
    fail(`there is only one class: every pair is "${classes[0]}"`, 'A model needs examples of two; judge more masks.');
  }
  if (complete.length < MIN_EXAMPLES) {
    fail(
      `there are too few pairs to learn from: ${complete.length}`,
      `Judge more masks; ${MIN_EXAMPLES} pairs are the least.`,
    );
  }
  if (classes.length > MAX_CLASSES) {
    fail(
      `the last column has ${classes.length} values, over the limit of ${MAX_CLASSES} classes`,
      'Put the class last.',
    );
  }
  if (groupCount(examples) < 2) fail('there are too few cases: all pairs are of one', 'Add cases to validate on.');
  return examples;
}
