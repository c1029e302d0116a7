// A table of pairs as a CSV or ARFF file, also one that segsim did not write.
import { InputError } from '../../base/input-error.js';
import { arffText, isArff, readArff } from '../../formats/arff.js';
import { csvText, readTable } from '../../formats/table.js';
import { ALL_MEASURES } from '../../measures/keys.js';
import { MAX_CLASSES, type PairTable } from './pair-table.js';
import { STRUCTURE_KEYS } from './settings.js';
import { CONSISTENCIES } from './verdicts.js';

const MAX_ATTRIBUTES = 200;

/** The table as CSV, or as ARFF if the name of its file ends so. */
export function pairTableText(file: string, { attributes, rows }: PairTable): string {
  const keys = rows.some(({ group }) => group) ? (['case', 'group'] as const) : (['case'] as const);
  const header = [...keys, ...attributes, 'class'];
  const cells = rows.map((row) => [
    ...keys.map((key) => row[key] ?? ''),
    ...row.values.map((value) => (Number.isNaN(value) ? null : value)),
    row.class,
  ]);
  return isArff(file) ? arffText('segsim-pairs', header, cells) : csvText([header, ...cells]);
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = /^(|\?|na|n\/a|#n\/a|nan|null)$/i;

/** Reads numbers with the class in the last column. Columns without a name, such as an index, are left out. */
export function readPairTable(file: string): PairTable {
  const { header, rows, separator } = isArff(file) ? { ...readArff(file), separator: ',' } : readTable(file, []);
  const names = header.map((name) => spelt(name, ['case', 'group', 'class', ...ALL_MEASURES, ...STRUCTURE_KEYS]));
  const last = names.length - 1;
  if (
    names[last] === '' &&
    2 * rows.filter(({ cells }) => cells[last] !== '').length > rows.length &&
    !names.includes('class')
  )
    names[last] = 'class';
  const groupColumn = groupColumnOf(names, rows);
  const columns = [...names.keys()].filter((column) => !['', 'case'].includes(names[column]) && column !== groupColumn);
  // A column of text that is called "class" can be nothing else, wherever it has been moved.
  const named = columns.findIndex(
    (column) => names[column] === 'class' && rows.every(({ cells }) => !NUMBER.test(cells[column].replace(',', '.'))),
  );
  const [classColumn = 0] = columns.splice(named, 1);
  const attributes = columns.map((column) => names[column]);
  requireNames(file, attributes);

  if (separator !== ',')
    requireClearCommas(
      file,
      rows.flatMap(({ cells }) => columns.map((column) => cells[column])),
    );
  const hasPoints = rows.some(({ cells }) => columns.some((column) => cells[column].includes('.')));
  const numberIn = (cell: string, line: number, column: number): number => {
    const text = (separator === ',' || hasPoints ? cell : cell.replace(',', '.')).replace('−', '-');
    if (MISSING.test(text)) return NaN;
    if (NUMBER.test(text) && Number.isFinite(Number(text))) return Number(text);
    const remedy =
      'Write numbers like 1234.5. Only the last column, and those called "case" and "group", may hold text.';
    throw new InputError({
      file: `${file}:${line}`,
      problem: `"${cell}" under "${header[column]}" is not a number`,
      remedy,
    });
  };
  const classes = [...CONSISTENCIES, ...new Set(rows.map(({ cells }) => cells[classColumn]))].slice(0, 4 * MAX_CLASSES);
  const classOf = (cell: string): string => {
    if (/^(\?|NA|#N\/A)$/.test(cell)) return '';
    if (/^\d+[.,]0+$/.test(cell)) return String(parseInt(cell, 10));
    // ARFF declares its classes, and may tell them apart by letter case.
    return spelt(cell, isArff(file) ? CONSISTENCIES : classes);
  };
  const examples = rows.map(({ line, cells }) => ({
    case: cells[names.indexOf('case')] || undefined,
    ...(cells[groupColumn] && { group: cells[groupColumn] }),
    values: columns.map((column) => numberIn(cells[column], line, column)),
    class: classOf(cells[classColumn]),
  }));
  return { attributes, rows: examples };
}

/** A column `group` holds the classes where it comes last. Numbers in it are an attribute, unless there are cases. */
function groupColumnOf(names: readonly string[], rows: readonly { readonly cells: readonly string[] }[]): number {
  const column = names.indexOf('group');
  if (column < 0 || (column === names.findLastIndex(Boolean) && !names.includes('class'))) return -1;
  const isNumber = (cell: string): boolean => NUMBER.test(cell.replace(',', '.')) || MISSING.test(cell);
  return names.includes('case') || !rows.every(({ cells }) => isNumber(cells[column])) ? column : -1;
}

/** Decimal commas come with fewer digits too, or in every cell. Beside 991, the cell 1,528 may hold thousands. */
function requireClearCommas(file: string, cells: readonly string[]): void {
  const withComma = cells.filter((cell) => cell.includes(','));
  if (withComma.length === 0 || !withComma.every((cell) => /^[-−]?[1-9]\d{0,2}(,\d{3})+$/.test(cell))) return;
  if (!cells.some((cell) => /^[-−]?\d+$/.test(cell))) return;
  const problem = `the comma in "${withComma[0]}" may mark decimals or thousands`;
  throw new InputError({ file, problem, remedy: 'Write numbers like 1234.5.' });
}

/** The first known text that differs from `text` in letter case at most, or else `text`. */
const spelt = (text: string, known: readonly string[]): string =>
  known.find((other) => other.toLowerCase() === text.toLowerCase()) ?? text;

function requireNames(file: string, attributes: readonly string[]): void {
  const fail = (problem: string): never => {
    const remedy = 'Give a header with a name for each column, then rows of numbers that end in their class.';
    throw new InputError({ file, problem, remedy });
  };
  if (attributes.length === 0) fail('the table has no attributes');
  if (attributes.length > MAX_ATTRIBUTES) fail(`the table has more than the limit of ${MAX_ATTRIBUTES} attributes`);
  if (attributes.every((name) => NUMBER.test(name.replace(',', '.')))) fail('the table starts with numbers');
  const twice = attributes.find((name, place) => attributes.indexOf(name) < place);
  if (twice !== undefined) fail(`two columns are called "${twice}"`);
}
