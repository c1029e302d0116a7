// Tables and figures for print, and several runs as versions.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { clicksText, summaryText } from '../../reports/run-text.js';
import { collect } from '../../reports/run/collect.js';
import { editorsTable } from '../../reports/run/tables.js';
import { mean, variance } from '../../src/base/summary-statistics.js';
import { figuresOf, summarise } from '../../src/runs/figures.js';
import { openRun } from '../../src/runs/open.js';
import { report } from '../../src/workflows/report.js';
import { runIn, shrinkingCases, tableOf } from './support.js';

const ODD = 'a_b|c&%\\<i>';
let folder: string, long, short;
beforeAll(async () => {
  const made = shrinkingCases(3);
  folder = made.folder;
  const editors = ['slice-only', { name: ODD, spec: 'slice-only' }];
  long = await runIn(folder, { cases: made.cases, editors, steps: 6 }, 'v1');
  short = await runIn(folder, { cases: made.cases.slice(1), steps: 3 }, 'v2');
});

const written = async (name: string) => {
  const table = join(folder, name);
  expect(await report({ runs: [long.folder], table })).toEqual({ report: null, figures: [], table });
  return table;
};

test('--table gives each mean with its interval over cases, and counts a miss as the limit', async () => {
  const [row] = tableOf(await written('table.csv'));
  const own = long.trials.filter(({ editor }) => editor === 'slice-only');
  const dices = own.map(({ final }) => final.dice);
  expect(Number(row.dice_final)).toBeCloseTo(mean(dices), 6);
  // Student's t for 95% is 4.30265 with two degrees of freedom.
  expect(Number(row.dice_final_low)).toBeCloseTo(mean(dices) - 4.30265 * Math.sqrt(variance(dices) / 3), 4);
  const steps = own.map(({ steps_to_target }) => steps_to_target);
  expect(steps).toContain(null);
  expect(Number(row.steps_to_target_capped)).toBeCloseTo(mean(steps.map((each) => each ?? 6)), 5);
  expect(Number(row.reached)).toBe(steps.filter((each) => each !== null).length);
});

test('names stay text in Markdown and in LaTeX', async () => {
  const dice = long.summary[1].start.dice.mean.toFixed(3);
  expect(readFileSync(await written('table.MD'), 'utf8')).toContain(
    String.raw`| a\_b\|c\&%\\\<i\> | volume | ${dice} [0.`,
  );
  const latex = readFileSync(await written('table.tex'), 'utf8');
  expect(latex).toContain(String.raw`a\_b\textbar{}c\&\%\textbackslash{}\textless{}i\textgreater{} & volume & ${dice}`);
  expect(latex.split('\n').slice(1).join()).not.toMatch(/[^\\]%/);
});

test('the caption says where rows have different cases', async () => {
  const table = join(folder, 'both.md');
  await report({ runs: [long.folder, short.folder], table, warn: () => {} });
  expect(readFileSync(table, 'utf8')).toMatch(/each row's own cases.*\(3, 3, 2 cases\).*Only the 3 steps/);
});

test('--figures takes editors and a range of steps', async () => {
  const figures = join(folder, 'part');
  await report({ runs: [long.folder], figures, editors: ['slice-only'], steps: [2, 4], over: 'seconds' });
  const rows = tableOf(join(figures, 'dice.csv'));
  expect(rows.map(({ editor, step }) => `${editor} ${step}`)).toEqual(['slice-only 2', 'slice-only 3', 'slice-only 4']);
  const spent = [...openRun(long.folder).trials()].map(
    ({ steps }) => steps[1].effort.seconds + steps[2].effort.seconds,
  );
  expect(Number(rows[0].seconds)).toBeCloseTo(mean(spent), 3);
});

test.each([
  { table: 'table.xlsx', words: /no format for a table.*\.csv.*\.md.*\.tex/ },
  { table: 'v1/steps.csv', words: /the run's own tables/ },
  { figures: 'none', editors: ['slice'], words: /an editor "slice".*"slice-only"/ },
  { figures: 'none', steps: [6, 9], words: /from step 6 to step 9.*0 to 6/ },
  { steps: 3, words: /Give --figures too/ },
])('report refuses $words', async ({ words, table, figures, ...options }) => {
  const paths = { table: table && join(folder, table), figures: figures && join(folder, figures) };
  await expect(report({ runs: [long.folder], ...paths, ...options })).rejects.toThrow(words);
});

test('versions are compared on the cases and steps that all have, in the page and in the figures', async () => {
  const [out, figures] = [join(folder, 'both.html'), join(folder, 'versions')];
  await report({ runs: [long.folder, short.folder], out, figures, warn: () => {} });
  const rows = tableOf(join(figures, 'versions.csv')).filter(
    (row) => row.figure === 'dice_final' && row.editor === 'slice-only',
  );
  expect(rows.map(({ run, mean, n }) => [run, Number(mean), n])).toEqual(
    ['v1', 'v2'].map((run) => [run, expect.closeTo(short.summary[0].final.dice.mean, 6), '2']),
  );
  expect(readFileSync(out, 'utf8')).toMatch(/Over versions.*2 cases and 3 steps/s);
});

test('beside a run of 3 steps, one of 6 keeps its value after 5, and a miss counts as 6 in both', () => {
  const { data, summary } = collect(
    [long, short].map((run) => openRun(run.folder)),
    {},
  );
  const rows = editorsTable(data, summary).markup.split('<tr>').slice(2);
  const afterFive = rows.map((row) => row.split('</td>')[4].replace(/<[^>]*>|\s/g, ''));
  expect([afterFive[0], afterFive[2]]).toEqual([long.summary[0].at_5.jaccard.mean.toFixed(3), '–']);
  expect(summary[2]).toMatchObject({ steps_to_target: { missing: 2 }, steps_to_target_capped: 6 });
});

test('an editor that crashes at once gains neither steps nor seconds by it', () => {
  const trial = { ...openRun(long.folder).trialAt(0), stop: 'step-limit' };
  const crashed = { ...trial, editor: 'crasher', stop: 'editor-failed', steps: trial.steps.slice(0, 1) };
  const [sound, crasher] = summarise([trial, crashed].map((each) => figuresOf(each, long.settings)));
  expect(sound.steps_to_target.missing).toBe(0);
  expect(crasher.steps_to_target_capped).toBeGreaterThan(sound.steps_to_target_capped);
  expect(crasher.seconds_to_target_capped).toBeGreaterThan(sound.seconds_to_target_capped);
  expect(summarise([figuresOf(crashed, long.settings)])[0].seconds_to_target_capped).toBe(null);
});

test('the terminal has Dice beside Jaccard, how many reached the target, and the cap and scale of the click figures', () => {
  const [row] = long.summary;
  const reached = `${3 - row.steps_to_target.missing}/3`;
  expect(summaryText([row], long.settings)).toMatch(
    new RegExp(`dice@6.*\\n.* ${row.final.dice.mean.toFixed(3)} .* ${reached} `),
  );
  const value = { mean: 1, missing: 0 };
  const clicks = { noc: value, dice_auc: value, nsd_auc: value, dice_final: value, nsd_final: value };
  expect(clicksText([{ ...row, clicks }], long.settings)).toMatch(/capped at 6.*from 0 to 4/);
});
