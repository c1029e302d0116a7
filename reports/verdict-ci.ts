// A verdict for CI services: JUnit XML, and the Markdown of a GitHub job summary.
import { groupBy } from '../src/base/collections.js';
import { largest } from '../src/base/summary-statistics.js';
import type { Verdict } from '../src/gate/verdict.js';
import { junitXml, type JunitTest } from './junit.js';
import { effectTable, findingText, headline, listed, placeText, SECTIONS } from './verdict-text.js';
import type { Listed, Tested } from './verdict-text.js';

/** GitHub drops a summary of over 1 MiB. The lists are short, so only a long text could make it that large. */
const MOST_CHARACTERS = 600;

/** A test per case, and one for the findings over all cases, which takes the whole time. No verdict is a skipped test. */
export function verdictJunit({ findings, cases, updated }: Tested, seconds = 0): string {
  const byCase = groupBy(findings, (each) => each.case);
  const names = new Set([...cases, ...findings.flatMap((each) => each.case ?? []), null]);
  const tests = [...names].map((name): JunitTest => {
    const own = byCase.get(name);
    const test = { suite: 'segsim.gate', name: name ?? 'all cases', seconds: name === null ? seconds : 0 };
    if (!own) return updated ? { ...test, skipped: 'The run was recorded as the baseline, and not judged.' } : test;
    return { ...test, [own[0].outcome === 'fail' ? 'failure' : 'skipped']: own.map(findingText).join('\n\n') };
  });
  return junitXml('segsim', tests);
}

const cut = (text: string): string => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);

/** Users' text, in which nothing is markup. */
const plain = (text: string): string =>
  cut(text)
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[\\`*_[\]<>&|~#@$!]/g, '\\$&');

function findingMarkdown(finding: Listed): string {
  const { check, message, outcome, reason, id, replay } = finding;
  const tail =
    reason === undefined ? (outcome === 'pass' ? '' : ` (id: ${plain(id)})`) : `. Accepted: ${plain(reason)}`;
  const item = `- **${check}**: ${plain(placeText(finding))}: ${plain(message)}${tail}`;
  // A command that is cut would not run.
  if (replay === null || replay.length > 4 * MOST_CHARACTERS) return item;
  const fence = '`'.repeat(1 + largest([2, ...(replay.match(/`+/g) ?? []).map((ticks) => ticks.length)]));
  return [item, `${fence}sh`, replay.replace(/\p{Cc}/gu, ' '), fence].join('\n  ');
}

function tableMarkdown(verdict: Verdict): string[] {
  const { header, rows, rest } = effectTable(verdict);
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.map(plain).join(' | ')} |`);
  return rows.length > 0 ? [lines.join('\n'), ...rest] : [];
}

function blocksOf(verdict: Tested, title: string): string[] {
  const sections = Object.entries(SECTIONS).flatMap(([kind, heading]) => {
    const { first, rest } = listed(verdict, kind as keyof typeof SECTIONS);
    return first.length > 0 ? [...(heading ? [`### ${heading}`] : []), ...first.map(findingMarkdown), ...rest] : [];
  });
  const notes = Object.values(listed(verdict, 'notes')).flat();
  return [`## ${title} ${plain(headline(verdict))}`, ...tableMarkdown(verdict), ...sections, ...notes.map(plain)];
}

export function verdictMarkdown(verdict: Tested): string {
  const before = verdict.replaced ? blocksOf(verdict.replaced, 'segsim, against the baseline that it replaces,') : [];
  return `${[...before, ...blocksOf(verdict, 'segsim')].join('\n\n')}\n\n`;
}
