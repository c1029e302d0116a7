// The outcome of a metamorphic test for the terminal, and for CI.
import { groupBy } from '../../src/base/collections.js';
import { counted, formatNumber, textTable } from '../../src/base/text-table.js';
import { countsOf, percentOf } from '../../src/probes/metamorphic/findings.js';
import type { Counts, Outcome, ProgramCounts, Remark, SavedViolation } from '../../src/probes/metamorphic/stored.js';
import { junitXml, type JunitTest } from '../junit.js';

const MOST_LISTED = 5;

export function headline({ verdict, relations, failures }: Outcome): string {
  if (verdict === 'unsure') return 'no verdict: a program under test met no follow-up case, or changed nothing';
  const { cases, violations } = countsOf(relations);
  const failed = failures.length > 0 ? `, and ${counted(failures.length, 'failure')} on unchanged input` : '';
  return `${counted(violations, 'violation')} in ${counted(cases, 'case')}${failed}`;
}

export const remarkText = ({ program, source, message }: Remark): string => `${program}, ${source}: ${message}`;

const violationText = ({ program, source, change, summary, replay }: SavedViolation): string =>
  `${program}, ${source}: ${change}: ${summary}\n${replay}`;

/** One of each program's relations in turn, so that the first few show the whole range. */
export function mostVaried<Each extends SavedViolation>(violations: readonly Each[]): Each[] {
  const groups = groupBy(violations, ({ program, relation }) => JSON.stringify([program, relation]));
  return [...groups.values()]
    .flatMap((own) => own.map((violation, round) => ({ violation, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ violation }) => violation);
}

function listed(title: string, items: readonly string[]): string[] {
  const lines = items.slice(0, MOST_LISTED).map((item) => `  ${item.replaceAll('\n', '\n    ')}`);
  if (items.length > MOST_LISTED) lines.push(`  … and ${items.length - MOST_LISTED} more.`);
  return items.length > 0 ? [[title, ...lines].join('\n')] : [];
}

function countsText({ name, relations, families, composite }: ProgramCounts): string {
  const row = (family: string, relation: string, counts: Counts): string[] => [
    family,
    relation,
    String(counts.cases),
    String(counts.violations),
    formatNumber(percentOf(counts), 1),
    ...[counts.makeMs, counts.checkMs].map((ms) => formatNumber(ms / 1000, 1)),
  ];
  const rows = families.flatMap((whole) => {
    const own = relations.filter(({ family }) => family === whole.family);
    const total = own.length > 1 ? [row(whole.family, '(all)', whole)] : [];
    return [...own.map((each) => row(each.family, each.name, each)), ...total];
  });
  if (families.length > 1) rows.push(row('composite', '(all)', composite));
  return `${name}\n${textTable(['family', 'relation', 'cases', 'violations', '%', 'make s', 'check s'], rows, 2)}`;
}

export function outcomeText(outcome: Outcome): string {
  return [
    ...outcome.programs.map(countsText),
    ...listed('Sources that test little or nothing:', outcome.notes.map(remarkText)),
    ...listed('Failures on unchanged input:', outcome.failures.map(remarkText)),
    ...listed('Violations:', mostVaried(outcome.violations).map(violationText)),
    `${outcome.verdict.toUpperCase()}: ${headline(outcome)}`,
  ].join('\n\n');
}

/** For each program a test of its unchanged inputs, and one per relation. */
export function outcomeJunit(outcome: Outcome, programNames: readonly string[]): string {
  const tests = programNames.flatMap((program): JunitTest[] => {
    const suite = `segsim.metamorph.${program}`;
    const ofProgram = <Each extends { program: string }>(all: readonly Each[]): Each[] =>
      all.filter((each) => each.program === program);
    const relations = outcome.programs.find(({ name }) => name === program)?.relations ?? [];
    const [failure] = listed('It failed on unchanged input', ofProgram(outcome.failures).map(remarkText));
    const skipped = countsOf(relations).cases === 0 ? 'No follow-up case could be made' : undefined;
    const perRelation = relations.map(({ name, cases, violations, makeMs, checkMs }): JunitTest => {
      const title = `${counted(violations, 'violation')} in ${counted(cases, 'case')}`;
      const saved = ofProgram(outcome.violations).filter(({ relation }) => relation === name);
      return {
        suite,
        name,
        seconds: (makeMs + checkMs) / 1000,
        failure: violations > 0 ? (listed(title, saved.map(violationText))[0] ?? title) : undefined,
      };
    });
    return [{ suite, name: 'unchanged input', failure, skipped }, ...perRelation];
  });
  return junitXml('segsim', tests);
}
