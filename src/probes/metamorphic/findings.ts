// What a metamorphic test found, and its sums: the paper's Tables III to V.
import { groupBy } from '../../base/collections.js';
import { sum } from '../../base/summary-statistics.js';
import type { Tally } from './engine.js';
import { FAMILIES } from './relation.js';
import type { Counts, FamilyCounts, Outcome, ProgramCounts, RelationCounts, Remark, SavedViolation } from './stored.js';

export interface Findings {
  readonly tallies: readonly Tally[];
  readonly violations: readonly SavedViolation[];
  /** The program crashed, hung or broke its protocol. */
  readonly failures: readonly Remark[];
  /** Sources that test little or nothing: a misread picture, a refused edit, a mask that was right already. */
  readonly notes: readonly Remark[];
}

export function countsOf(parts: readonly Counts[]): Counts {
  const total = (key: keyof Counts): number => sum(parts.map((part) => part[key]));
  return {
    cases: total('cases'),
    violations: total('violations'),
    makeMs: Math.round(total('makeMs')),
    checkMs: Math.round(total('checkMs')),
  };
}

/** The share of cases with a violation, in per cent; null without cases. */
export const percentOf = ({ cases, violations }: Counts): number | null =>
  cases > 0 ? (100 * violations) / cases : null;

export function relationCounts(tallies: readonly Tally[]): RelationCounts[] {
  return [...groupBy(tallies, ({ relation }) => relation)]
    .map(([name, own]) => ({ name, family: own[0].family, ...countsOf(own) }))
    .sort((a, b) => FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family));
}

function familyCounts(tallies: readonly Tally[]): FamilyCounts[] {
  const symptomsOf = (some: readonly Tally[]): Set<string> => new Set(some.flatMap(({ symptoms }) => symptoms));
  return FAMILIES.flatMap((family) => {
    const own = tallies.filter((tally) => tally.family === family);
    const elsewhere = symptomsOf(tallies.filter((tally) => tally.family !== family));
    const alone = [...symptomsOf(own)].filter((symptom) => !elsewhere.has(symptom));
    return own.length > 0 ? [{ family, ...countsOf(own), alone }] : [];
  });
}

function programCounts(tallies: readonly Tally[]): ProgramCounts[] {
  return [...groupBy(tallies, ({ program }) => program)].map(([name, own]) => ({
    name,
    relations: relationCounts(own),
    families: familyCounts(own),
    composite: countsOf(own),
  }));
}

export const joinFindings = (parts: readonly Findings[]): Findings => ({
  tallies: parts.flatMap(({ tallies }) => tallies),
  violations: parts.flatMap(({ violations }) => violations),
  failures: parts.flatMap(({ failures }) => failures),
  notes: parts.flatMap(({ notes }) => notes),
});

export function outcomeOf({ tallies, ...found }: Findings, programNames: readonly string[]): Outcome {
  const programs = programCounts(tallies);
  const hasFailed = found.failures.length > 0 || countsOf(tallies).violations > 0;
  const isTested = (name: string): boolean =>
    tallies.some((each) => each.program === name && each.cases > 0 && !each.isIdle);
  const verdict = hasFailed ? 'fail' : programNames.every(isTested) ? 'pass' : 'unsure';
  return { verdict, relations: relationCounts(tallies), programs, ...found };
}
