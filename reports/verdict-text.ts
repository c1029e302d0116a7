// A verdict and a ranking in words, for the terminal and for a failing test.
import { formatNumber, textTable } from '../src/base/text-table.js';
import { CONFIDENCE, type EditorDifference, type MeasureRanking } from '../src/gate/ranking.js';
import { shown } from '../src/gate/scores.js';
import type { Finding, Verdict } from '../src/gate/verdict.js';

const MOST_LISTED = { findings: 20, accepted: 20, improvements: 5, notes: 30 };
const MOST_EFFECTS = 20;

const WORDS = { pass: 'PASS', fail: 'FAIL', unsure: 'NO VERDICT' };

/** What `test` adds to a verdict. */
export interface Tested extends Verdict {
  readonly report?: string;
  readonly updated?: boolean;
  readonly replaced?: Verdict | null;
}

/** An update passes nothing: it only records. */
export const headline = ({ verdict, summary, updated }: Tested): string =>
  `${updated && verdict === 'pass' ? 'UPDATED' : WORDS[verdict]}: ${summary}`;

/** A value that rounds to 0 has no sign. */
function signed(measure: string, value: number): string {
  const size = shown(measure, Math.abs(value));
  return /[1-9]/.test(size) ? `${value > 0 ? '+' : '-'}${size}` : size;
}

/** A row for each effect, in their order. The last four columns hold numbers. */
export function effectRows({ effects }: Pick<Verdict, 'effects'>): { header: string[]; rows: string[][] } {
  const hasEditors = effects.some(({ editor }) => editor !== effects[0].editor);
  const hasGroups = effects.some(({ group }) => group !== null);
  const rows = effects.map(({ editor, measure, by, group, base, new: now, difference, low, high, outcome }) => [
    ...(hasEditors ? [editor] : []),
    ...(hasGroups ? [group === null ? 'all cases' : `${by} ${group}`] : []),
    measure,
    outcome,
    ...[base, now].map((value) => shown(measure, value)),
    signed(measure, difference),
    low === null || high === null ? '–' : `${signed(measure, low)} to ${signed(measure, high)}`,
  ]);
  const names = [...(hasEditors ? ['editor'] : []), ...(hasGroups ? ['group'] : [])];
  return { header: [...names, 'figure', 'outcome', 'base', 'new', 'difference', 'interval'], rows };
}

/** The same for a short text. Of many effects, the level ones of groups are left out first. */
export function effectTable({ effects }: Verdict): { header: string[]; rows: string[][]; rest: string[] } {
  const telling = effects.filter(({ group, outcome }) => group === null || outcome !== 'level');
  const first = (effects.length > MOST_EFFECTS ? telling : effects).slice(0, MOST_EFFECTS);
  return { ...effectRows({ effects: first }), rest: restOf(effects.length - first.length) };
}

const restOf = (more: number): string[] => (more > 0 ? [`… and ${more} more, which --json lists.`] : []);

export function placeText(finding: Finding): string {
  const parts = (['editor', 'user', 'seed', 'step'] as const).filter((key) => finding[key] !== null);
  const group = finding.group === null ? [] : [`${finding.by} ${finding.group}`];
  const where = finding.case === null && group.length > 0 ? group : [finding.case ?? 'all cases', ...group];
  return [...where, ...parts.map((key) => `${key} ${finding[key]}`)].join(', ');
}

export type Listed = Finding & { readonly reason?: string };

/** Only an open finding needs its id, which is for `--accept`. */
export function findingText(finding: Listed): string {
  const { check, outcome, message, replay, reason, id } = finding;
  const lines = [
    `${check}${outcome === 'unsure' && reason === undefined ? ' (no verdict)' : ''}: ${placeText(finding)}`,
    message,
    ...(reason === undefined ? (outcome === 'pass' ? [] : [`id: ${id}`]) : [`accepted: ${reason}`]),
    ...(replay === null ? [] : [replay]),
  ];
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n  ');
}

/** The first entries of one of a verdict's lists, and a sentence for the rest where there are more. */
export function listed<Kind extends keyof typeof MOST_LISTED>(
  verdict: Verdict,
  kind: Kind,
): { first: Verdict[Kind][number][]; rest: string[] } {
  return { first: verdict[kind].slice(0, MOST_LISTED[kind]), rest: restOf(verdict[kind].length - MOST_LISTED[kind]) };
}

/** The lists of findings in the order in which they are shown, each with its title. */
export const SECTIONS = { findings: null, accepted: 'Accepted', improvements: 'Improvements' } as const;

export function verdictText(verdict: Tested): string {
  const { header, rows, rest } = effectTable(verdict);
  const table = rows.length > 0 ? [[textTable(header, rows, header.length - 4), ...rest].join('\n')] : [];
  const sections = Object.entries(SECTIONS).flatMap(([kind, title]) => {
    const { first, rest: more } = listed(verdict, kind as keyof typeof SECTIONS);
    return first.length > 0 ? [...(title ? [title] : []), ...first.map(findingText), ...more] : [];
  });
  const notes = Object.values(listed(verdict, 'notes')).flat();
  return [headline(verdict), ...table, ...sections, ...(notes.length > 0 ? [notes.join('\n')] : [])].join('\n\n');
}

/** An update first says how the run compares with the baseline that it replaces. */
export function testText(result: Tested): string {
  const { replaced, report } = result;
  const before = replaced ? [`Against the baseline that this run replaces:\n\n${verdictText(replaced)}`] : [];
  return [...before, verdictText(result), ...(report ? [`Report: ${report}`] : [])].join('\n\n');
}

function differenceRow(
  measure: string,
  { editor, other, cases, difference, interval, p, better }: EditorDifference,
): string[] {
  const range = interval ? interval.map((end) => shown(measure, end)).join(' to ') : '–';
  return [
    `${editor} − ${other}`,
    better ?? 'tie',
    String(cases),
    shown(measure, difference),
    range,
    formatNumber(p, 4),
  ];
}

/** Empty for a run with one editor. */
export function rankingText(rankings: readonly MeasureRanking[]): string {
  const tables = rankings.flatMap(({ measure, editors, differences }) => [
    textTable(
      ['rank', 'editor', `mean ${measure}`],
      editors.map(({ rank, editor, mean }) => [String(rank), editor, shown(measure, mean)]),
      2,
    ),
    textTable(
      ['pair', 'better', 'cases', 'difference', `${100 * CONFIDENCE}% interval, corrected`, 'p'],
      differences.map((difference) => differenceRow(measure, difference)),
      2,
    ),
  ]);
  const hasTie = rankings.some(({ differences }) => differences.some(({ better }) => better === null));
  const legend = hasTie ? '\n(tie: the interval holds 0. More cases narrow it.)' : '';
  return tables.join('\n\n') + legend;
}
