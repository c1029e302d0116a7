import { Option, type Command } from 'commander';
import { counted, formatNumber, textTable } from '../../base/text-table.js';
import { ALL_MEASURES, type PairMeasureKey } from '../../measures/keys.js';
import type { Measurement, MeasureOptions, MeasureTable } from '../../schemas/measure.js';
import { addMaskOptions } from '../mask-options.js';
import { printJson, warn } from '../output.js';
import { numberFrom, optionsOfFlags, positiveNumber } from '../values.js';

interface Flags {
  readonly all?: boolean;
  readonly json?: boolean;
  readonly csv?: boolean;
}

const DIGITS = 4;

const valueText = (key: PairMeasureKey, value: number | null | undefined): string =>
  formatNumber(value, key.startsWith('objects_') ? 0 : DIGITS);

function printMeasurement(values: Measurement, keys: readonly PairMeasureKey[]): void {
  console.log(
    textTable(
      ['measure', 'value'],
      keys.map((key) => [key, valueText(key, values[key])]),
    ),
  );
  console.log(
    `\nDistances are in mm and avd in mm³.${values.null_reason ? ` A dash has no value: ${values.null_reason}.` : ''}`,
  );
}

function printTable({ rows, labels }: MeasureTable, keys: readonly PairMeasureKey[]): void {
  const labelText = (label: string | number | null): string => `${label ?? 'any'}`;
  const cases = rows.map((row) => [
    row.case,
    labelText(row.label),
    ...keys.map((key) => valueText(key, row[key])),
    row.missed ? 'missed' : '',
  ]);
  const means = labels.map(({ label, cases: count, misses, means: values }) => [
    `mean of ${count}`,
    labelText(label),
    ...keys.map(
      (key) => formatNumber(values[key]?.mean, DIGITS) + (values[key]?.missing ? ` (${values[key].missing} –)` : ''),
    ),
    misses > 0 ? counted(misses, 'miss', 'misses') : '',
  ]);
  const header = ['case', 'label', ...keys, ''];
  const isOneCase = rows.every((row) => row.case === rows[0].case);
  console.log(textTable(header, isOneCase ? cases : [...cases, header.map(() => ''), ...means], 2));
  if (rows.some((row) => row.null_reason)) {
    console.log(
      '\nWith an empty mask, overlaps are 0 and distances have no value (–). A mean is of the values that exist.',
    );
  }
}

async function run(segmentation: string, reference: string, { all, json, csv, ...flags }: Flags): Promise<void> {
  const { isTable, measure, measuresOf, measureTable } = await import('../../workflows/measure.js');
  const options: MeasureOptions = { ...optionsOfFlags(flags), ...(all && { measures: ALL_MEASURES }), warn };
  const keys = measuresOf(options);
  if (!csv && !(await isTable(segmentation, reference, options))) {
    const values = await measure(segmentation, reference, options);
    return json ? printJson(values) : printMeasurement(values, keys);
  }
  const table = await measureTable(segmentation, reference, options);
  if (!csv) return json ? printJson(table) : printTable(table, keys);
  const { csvText } = await import('../../formats/table.js');
  const columns = ['case', 'label', ...keys, 'null_reason'] as const;
  process.stdout.write(csvText([columns, ...table.rows.map((row) => columns.map((column) => row[column]))]));
}

export function define(command: Command): void {
  command
    .argument('<segmentation>', 'a mask, or a folder of masks')
    .argument('<reference>', 'the right mask, or a folder of masks with the same names')
    .option('--all', `all ${ALL_MEASURES.length} measures`)
    .addOption(
      new Option('--measures <keys>', 'only these, such as dice,surface_dice')
        .argParser((text) => text.split(',').map((key) => key.trim()))
        .conflicts('all'),
    )
    .option('--objects', 'also count the objects that are found, missed and false')
    .option('--match <jaccard>', 'the overlap from which two objects match (default: 0.1)', positiveNumber)
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print a CSV row for each case and label').conflicts('json'))
    .option('--image <file>', 'the scan, whose grid the masks take; an RTSTRUCT may need it');
  addMaskOptions(command)
    .option(
      '--tolerance <mm>',
      'the distance up to which nsd and surface_dice count a boundary as right (default: 2)',
      numberFrom(0),
    )
    .option('--odet-exponent <n>', 'the exponent of sodi and sudi (default: 2)', positiveNumber)
    .option('--odet-scale <mm>', 'their scale (default: the largest distance that enters odi or udi)', positiveNumber)
    .action(run);
}
