// Cases as the rows of a table. Its paths are relative to the table.
import { dirname } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { InputError, type Warn } from '../../base/input-error.js';
import { readTable, type Table, type TableRow } from '../../formats/table.js';
import { imageFields } from '../channels.js';
import { isAll } from '../labels.js';
import type { Problems } from '../problems.js';
import type { CaseEntry } from '../schema.js';
import { given, labelOfText, type FileSource } from '../source.js';
import { nameAfter, resolvePath } from './pairing.js';

const NAME_COLUMNS = ['name', 'case', 'case_id', 'id'];
const COLUMNS = ['reference', 'image', 'initial', 'label', 'seg_label', 'threshold'];

/** The columns that the suite names. No other is kept, since it may identify a patient. */
interface NamedColumns {
  readonly tags: readonly string[];
  /** By the channel's name. */
  readonly images: Readonly<Record<string, string>>;
}

/** A column that went unread would silently start every case empty, or without its image. */
function checkColumns(file: string, { header, indexOf }: Table, named: NamedColumns, warn: Warn): void {
  const known = [...NAME_COLUMNS, ...COLUMNS, ...named.tags, ...Object.values(named.images)].map(indexOf);
  const others = header.filter((name, i) => name !== '' && !known.includes(i));
  for (const column of ['name', ...COLUMNS].filter((name) => indexOf(name) < 0)) {
    const near = others.find(
      (name) => name.length > 3 && distance(name.toLowerCase(), column) <= (column.length > 5 ? 2 : 1),
    );
    if (near)
      throw new InputError({
        file,
        problem: `there is a column "${near}"`,
        remedy: `Did you mean "${column}"? Rename it.`,
      });
  }
  const expected = Object.keys(named.images).length > 0 ? ['initial'] : ['image', 'initial'];
  const lacking = expected.filter((name) => indexOf(name) < 0);
  if (others.length > 0 && lacking.length > 0) {
    warn(`${file}: there is no column "${lacking.join('" or "')}", and these are not read: ${others.join(', ')}.`);
  }
}

function caseOfRow(file: string, row: TableRow, named: NamedColumns): FileSource {
  const refuse = (problem: string, remedy: string): InputError =>
    new InputError({ file: `${file}:${row.line}`, problem, remedy });
  const read = <Value>(column: string, parse: (text: string) => Value): Value | undefined =>
    row.get(column) === '' ? undefined : parse(row.get(column));
  // R writes NA into an empty cell.
  const path = (text: string): string | undefined => (text === 'NA' ? undefined : resolvePath(dirname(file), text));
  const reference = read('reference', path);
  if (reference === undefined) throw refuse('the row has no reference', 'Fill it in, or delete the row.');
  const threshold = read('threshold', (text) => (text === 'NA' ? undefined : Number(text.replace(',', '.'))));
  if (threshold !== undefined && !Number.isFinite(threshold)) {
    throw refuse(`the threshold "${row.get('threshold')}" is not a number`, 'Write it like 0.5.');
  }
  const label = read('label', labelOfText);
  const suffix = label === undefined || isAll(label) ? '' : `:${label}`;
  const channels = Object.entries(named.images).map(([name, column]) => {
    const image = read(column, path);
    if (image === undefined) throw refuse(`the row has no ${column}`, 'Fill it in, or delete the row.');
    return { name, image };
  });
  const tags = named.tags.map((tag) => [tag, row.get(tag)]).filter(([, value]) => value !== '' && value !== 'NA');
  return given({
    name: NAME_COLUMNS.map(row.get).find(Boolean) ?? nameAfter(reference) + suffix,
    reference,
    ...(channels.length > 0 ? imageFields(channels) : { image: read('image', path) }),
    tags: Object.fromEntries(tags),
    initial: read('initial', path),
    label,
    segLabel: read('seg_label', labelOfText),
    threshold,
  });
}

export async function casesOfTable(
  file: string,
  problems: Problems,
  warn: Warn,
  { tags, image }: CaseEntry,
): Promise<FileSource[]> {
  const named = { tags: Array.isArray(tags) ? tags : [], images: typeof image === 'object' ? image : {} };
  const table = readTable(file, ['reference', ...named.tags, ...Object.values(named.images)]);
  checkColumns(file, table, named, warn);
  if (table.rows.length === 0)
    throw new InputError({ file, problem: 'the table has no rows', remedy: 'Add a row for each case.' });
  const cases = await Promise.all(table.rows.map((row) => problems.attempt(() => caseOfRow(file, row, named))));
  return cases.filter((source) => source !== undefined);
}
