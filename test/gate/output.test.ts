import { spawnSync } from 'node:child_process';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { verdictJunit, verdictMarkdown } from '../../reports/verdict-ci.js';
import { withReplay } from '../../src/gate/replay-command.js';
import { finding, findingAt, verdictOf } from '../../src/gate/verdict.js';
import { hasPython, PYTHON } from '../support/needs.js';

const NAME = `-left <kidney> & "cyst" *2* isn't $HOME`;
const place = { case: NAME, editor: 'tool', user: 'volume', seed: 0, step: 15 };
const observations = [
  finding({ check: 'drift', outcome: 'unsure', message: 'perhaps' }),
  findingAt(place, { check: 'failure', message: 'it printed \x1b[31m' }),
];
const verdict = withReplay(verdictOf(observations, { checks: ['spike'], cases: [NAME, 'sound'] }), () => ({
  run: 'my run',
}));

test('a failure outweighs a doubt, and its command keeps each name as one word', () => {
  expect(verdict.verdict).toBe('fail');
  expect(split(verdict.findings[0].replay!).slice(0, 4)).toEqual(['segsim', 'replay', 'my run', `--case=${NAME}`]);
});

test.skipIf(!hasPython())('an XML parser reads a JUnit test per case, and one for all cases', () => {
  const script = `import json, sys, xml.etree.ElementTree as E
print(json.dumps([[t.get('name'), *[c.tag for c in t]] for t in E.parse(sys.stdin.buffer).iter('testcase')]))`;
  const { stdout } = spawnSync(PYTHON, ['-c', script], { input: verdictJunit(verdict), encoding: 'utf8' });
  expect(JSON.parse(stdout)).toEqual([[NAME, 'failure'], ['sound'], ['all cases', 'skipped']]);
});

test("a case's name is no markup in the GitHub summary", () => {
  expect(verdictMarkdown(verdict)).toContain(String.raw`-left \<kidney\> \& "cyst" \*2\* isn't \$HOME`);
});

test('every JUnit test has a time and a name of its own', () => {
  const xml = verdictJunit(verdictOf([], { checks: [], cases: ['all cases', 'a\x01', 'a\x02'] }), 1.5);
  expect([...xml.matchAll(/<testcase .*name="(.*)" time="(.*)"/g)].map(([, ...fields]) => fields)).toEqual([
    ['all cases', '0.000'],
    ['a\uFFFD', '0.000'],
    ['a\uFFFD (2)', '0.000'],
    ['all cases (2)', '1.500'],
  ]);
  expect(xml).toMatch(/<testsuites .* time="1.500">/);
});

test('the GitHub summary stays under 1 MB, however much there is to say', () => {
  const long = '€*'.repeat(5000);
  const many = Array.from({ length: 300 }, (_, i) => [
    ...['fail', 'pass'].map((outcome) =>
      findingAt({ ...place, case: long + i }, { check: 'failure', outcome, message: long }),
    ),
    long + i,
  ]);
  const huge = withReplay(verdictOf(many.flat(), { checks: [], cases: [] }), () => ({ run: long }));
  const markdown = verdictMarkdown({ ...huge, replaced: huge });
  expect([Buffer.byteLength(markdown) < 1e6, markdown]).toEqual([true, expect.stringContaining('and 280 more')]);
});
