// The curves as SVG files for print, each with its numbers as CSV.
import { join } from 'node:path';
import { writeWhole } from '../../src/base/files.js';
import { csvText, type Cell } from '../../src/formats/table.js';
import { chartFile, type Chart } from '../page/chart.js';
import { inRows } from './curves-view.js';
import { curveCharts, paperRows, type CurveChart } from './curves.js';
import type { ReportData } from './data.js';
import { curvesIn, type Progress } from './labels.js';
import { robustnessCharts } from './robustness.js';

interface Figure {
  readonly name: string;
  /** The CSV column for the x axis. */
  readonly over: Progress | 'inaccuracy_mm';
  readonly rows: readonly (readonly CurveChart[])[];
}

/** Text keeps one size across figures, and stays legible when a row is printed as wide as a page. */
const PRINT_SIZE = [330, 240] as const;

function forPrint(spec: CurveChart): Chart {
  const series = spec.series.map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, href: undefined, note: undefined })),
  }));
  return { ...spec, series, size: PRINT_SIZE };
}

/** The report keeps its values in single precision. */
const rounded = (value: number | null | undefined): Cell => value && Number(value.toPrecision(7));

function numbersOf({ over, rows }: Figure): string {
  const header = ['measure', 'user', 'editor', 'step', ...(over === 'step' ? [] : [over]), 'mean', 'low', 'high', 'n'];
  const lines = rows.flat().flatMap(({ curve, user, series }) =>
    series.flatMap(({ name, points }) =>
      points.map(({ step, x, y, interval, count }) => {
        const values = [...(over === 'step' ? [] : [x]), y, interval?.[0], interval?.[1]];
        return [curve, user, name, step, ...values.map(rounded), count];
      }),
    ),
  );
  return csvText([header, ...lines]);
}

function figuresOf(data: ReportData, over: Progress): Figure[] {
  const { trials } = data;
  const perMeasure = curvesIn(data).flatMap((curve): Figure[] => [
    { name: curve, over, rows: inRows(curveCharts(data, trials, curve, over)) },
    { name: `robustness-${curve}`, over: 'inaccuracy_mm', rows: inRows(robustnessCharts(data, trials, curve)) },
  ]);
  return [
    { name: 'curves', over, rows: paperRows(data, trials, over) },
    ...perMeasure.filter(({ rows }) => rows.length > 0),
  ];
}

/** Gives the files that it wrote. */
export function writeFigures(data: ReportData, folder: string, over: Progress = 'step'): string[] {
  return figuresOf(data, over).flatMap((figure) => {
    const [picture, numbers] = ['svg', 'csv'].map((ending) => join(folder, `${figure.name}.${ending}`));
    const markup = chartFile(
      figure.name,
      figure.rows.map((row) => row.map(forPrint)),
    );
    writeWhole(picture, markup);
    writeWhole(numbers, numbersOf(figure));
    return [picture, numbers];
  });
}
