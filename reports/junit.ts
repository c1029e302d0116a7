// JUnit XML, which every CI service shows as a list of tests.
import { groupBy } from '../src/base/collections.js';
import { sum } from '../src/base/summary-statistics.js';

export interface JunitTest {
  readonly suite: string;
  readonly name: string;
  readonly seconds?: number;
  /** Why it failed. The first line is the summary. */
  readonly failure?: string;
  /** Why it has no result. */
  readonly skipped?: string;
}

/** Text for an attribute or an element. A character that XML cannot hold becomes U+FFFD. */
const escaped = (text: string): string =>
  text
    .replace(/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const outcomeXml = (tag: string, text: string): string =>
  `<${tag} message="${escaped(text.split('\n')[0])}">${escaped(text)}</${tag}>`;

function testXml({ suite, name, seconds = 0, failure, skipped }: JunitTest): string {
  const start = `    <testcase classname="${escaped(suite)}" name="${escaped(name)}" time="${seconds.toFixed(3)}"`;
  if (failure !== undefined) return `${start}>${outcomeXml('failure', failure)}</testcase>`;
  return skipped === undefined ? `${start}/>` : `${start}>${outcomeXml('skipped', skipped)}</testcase>`;
}

function attributes(name: string, tests: readonly JunitTest[]): string {
  const failures = tests.filter(({ failure }) => failure !== undefined).length;
  const skips = tests.filter(({ failure, skipped }) => failure === undefined && skipped !== undefined).length;
  const time = sum(tests.map(({ seconds = 0 }) => seconds)).toFixed(3);
  return `name="${escaped(name)}" tests="${tests.length}" failures="${failures}" errors="0" skipped="${skips}" time="${time}"`;
}

/** Some services keep only one of the tests that share a name, so the later ones are numbered. */
function withUniqueNames(tests: readonly JunitTest[]): JunitTest[] {
  const taken = new Set<string>();
  return tests.map((test) => {
    let { name } = test;
    for (let copy = 2; taken.has(escaped(name)); copy++) name = `${test.name} (${copy})`;
    taken.add(escaped(name));
    return { ...test, name };
  });
}

export function junitXml(name: string, tests: readonly JunitTest[]): string {
  const suites = [...groupBy(tests, ({ suite }) => suite)].flatMap(([suite, own]) => [
    `  <testsuite ${attributes(suite, own)}>`,
    ...withUniqueNames(own).map(testXml),
    '  </testsuite>',
  ]);
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${attributes(name, tests)}>`, ...suites];
  return `${lines.join('\n')}\n</testsuites>\n`;
}
