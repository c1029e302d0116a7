// Several editors in one run: which differences are more than chance, and a ranking that admits ties.
import type { z } from 'zod';
import { groupBy } from '../base/collections.js';
import { pairedInterval } from '../base/paired-statistics.js';
import { mean, partialMean } from '../base/summary-statistics.js';
import { higherIsBetter } from '../measures/keys.js';
import type { TrialFigures } from '../runs/figures.js';
import type { measureRankingSchema } from './ranking-schema.js';
import { GATED_MEASURES, type GatedMeasure } from './scores.js';

export const CONFIDENCE = 0.95;

type ReadOnly<Value> = { readonly [Key in keyof Value]: ReadOnly<Value[Key]> };

export type MeasureRanking = ReadOnly<z.output<typeof measureRankingSchema>>;
export type EditorDifference = MeasureRanking['differences'][number];

type Ranked = Pick<TrialFigures, 'case' | 'editor' | 'auc'>;
type CaseMeans = ReadonlyMap<string, number | null>;

function caseMeans(trials: readonly Ranked[], measure: GatedMeasure): CaseMeans {
  const meanOf = (ofCase: Ranked[]): number | null => partialMean(ofCase.map((trial) => trial.auc[measure])).mean;
  return new Map([...groupBy(trials, (trial) => trial.case)].map(([name, ofCase]) => [name, meanOf(ofCase)]));
}

function differencesOf(first: CaseMeans, second: CaseMeans): number[] {
  return [...first].flatMap(([name, value]) => {
    const other = second.get(name) ?? null;
    return value === null || other === null ? [] : [value - other];
  });
}

function rankBy(trials: readonly Ranked[], measure: GatedMeasure): MeasureRanking {
  const sign = higherIsBetter(measure) ? 1 : -1;
  const merit = (value: number | null): number => (value === null ? -Number.MAX_VALUE : sign * value);
  const entries = [...groupBy(trials, (trial) => trial.editor)]
    .map(([editor, own]) => ({ editor, means: caseMeans(own, measure) }))
    .map((entry) => ({ ...entry, mean: partialMean([...entry.means.values()]).mean }))
    .sort((a, b) => merit(b.mean) - merit(a.mean));
  const pairs = entries.flatMap((first, index) => entries.slice(index + 1).map((second) => [first, second]));

  const differences = pairs.map(([first, second]): EditorDifference => {
    const values = differencesOf(first.means, second.means);
    const difference = values.length > 0 ? mean(values) : null;
    const pair = { editor: first.editor, other: second.editor, cases: values.length, difference };
    if (values.length < 2) return { ...pair, interval: null, p: null, better: null };
    const { interval, p } = pairedInterval(values, CONFIDENCE, pairs.length * GATED_MEASURES.length);
    const ahead = sign * mean(values) > 0 ? first : second;
    return { ...pair, interval, p, better: p < 1 - CONFIDENCE ? ahead.editor : null };
  });
  const losses = (name: string): number =>
    differences.filter(({ editor, other, better }) => [editor, other].includes(name) && (better ?? name) !== name)
      .length;
  const editors = entries.map(({ editor, mean }) => ({ editor, rank: 1 + losses(editor), mean }));
  return { measure, editors: editors.sort((a, b) => a.rank - b.rank), differences };
}

/** A ranking per measure, by each case's mean over steps, users and seeds. Empty where the run has one editor. */
export function rankEditors(trials: readonly Ranked[]): MeasureRanking[] {
  if (new Set(trials.map((trial) => trial.editor)).size < 2) return [];
  return GATED_MEASURES.map((measure) => rankBy(trials, measure));
}
