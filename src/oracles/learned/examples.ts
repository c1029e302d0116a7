// Labelled rows of numbers, in the shape that the learners need: sorted once, and never copied.
import { range } from '../../base/collections.js';

export const MAX_EXAMPLES = 20_000;

export interface Example {
  /** Examples of one case stay together in validation. One without a case stands alone. */
  readonly case?: string;
  /** Several cases that stay together, such as the scans of one patient. */
  readonly group?: string;
  readonly values: readonly number[];
  readonly class: string;
}

export interface Column {
  readonly name: string;
  /** By row of the whole table. */
  readonly values: Float64Array;
  /** The rows of this selection, by rising value. */
  readonly rows: readonly number[];
}

/** A selection of a table's rows and attributes. */
export interface Examples {
  readonly classes: readonly string[];
  readonly columns: readonly Column[];
  readonly rows: readonly number[];
  /** By row of the whole table: its place in `classes`. */
  readonly labels: Int32Array;
  /** By row of the whole table: what keeps it in one fold with others. That is its group, else its case, else itself. */
  readonly groups: readonly (string | number)[];
}

export function examplesOf(attributes: readonly string[], list: readonly Example[]): Examples {
  const classes = [...new Set(list.map((example) => example.class))].sort();
  const rows = range(list.length);
  const columns = attributes.map((name, place) => {
    const values = Float64Array.from(list, (example) => example.values[place]);
    return { name, values, rows: rows.toSorted((a, b) => values[a] - values[b]) };
  });
  const labels = Int32Array.from(list, (example) => classes.indexOf(example.class));
  return { classes, columns, rows, labels, groups: list.map((example, row) => example.group ?? example.case ?? row) };
}

export const attributesOf = ({ columns }: Examples): string[] => columns.map(({ name }) => name);

export const withAttributes = (examples: Examples, names: readonly string[]): Examples => ({
  ...examples,
  columns: examples.columns.filter(({ name }) => names.includes(name)),
});

export function where(examples: Examples, keep: (row: number) => boolean): Examples {
  const rows = examples.rows.filter(keep);
  const kept = new Uint8Array(examples.labels.length);
  for (const row of rows) kept[row] = 1;
  const columns = examples.columns.map((column) => ({ ...column, rows: column.rows.filter((row) => kept[row]) }));
  return { ...examples, rows, columns };
}

/** How many of the rows, by default all, belong to each class. */
export function classCounts({ classes, labels, rows: all }: Examples, rows = all): number[] {
  const counts = classes.map(() => 0);
  for (const row of rows) counts[labels[row]]++;
  return counts;
}

/** The most frequent class; of several, the first. */
export const majority = (counts: readonly number[]): number => counts.indexOf(Math.max(...counts));
