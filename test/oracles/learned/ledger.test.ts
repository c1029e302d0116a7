import { appendFileSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeVolume } from '../../../src/formats/write.js';
import { changeLedger } from '../../../src/oracles/learned/ledger-edit.js';
import { readLedger } from '../../../src/oracles/learned/ledger.js';
import { readPairTable } from '../../../src/oracles/learned/pair-file.js';
import { FAMILIES } from '../../../src/oracles/learned/settings.js';
import { writePairs } from '../../../src/workflows/oracle/learn.js';
import { expectRefusal, segsim } from '../../support/cli.js';
import { bar, fileWith, GRID, ledgerOf, ledgerWith, quiet } from './support.js';

const CLEAN = 'case,version,mask,verdict\na,1.10,20.nii,correct\na,1.2,10.nii,incorrect\nb,1.2,20.nii,\n';

const SAVED = {
  'semicolons, a byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll(',', ';').replaceAll('\n', '\r\n')}`,
  tabs: CLEAN.replaceAll(',', '\t'),
  'a title and empty rows': `Verdicts of March,,,\n,,,\n${CLEAN.replace('\nb', '\n,,,\nb')},,,\n`,
  'capitals and spaces': CLEAN.replace(/case|version|mask|verdict|\w*correct/g, (word) => ` ${word.toUpperCase()} `),
  'every cell in quotes': CLEAN.replace(/[^,\n]+/g, '"$&"'),
  "Excel's separator line": `sep=;\n${CLEAN.replaceAll(',', ';')}`,
  'Windows paths': CLEAN.replaceAll(',20', ',.\\20'),
  'a first column of notes': CLEAN.replace(/^(?=.)/gm, '"a note, on\ntwo lines",'),
};

const rowsOf = (file: string) =>
  readLedger(file).entries.map((entry) => [entry.case, entry.version, basename(entry.mask), entry.verdict]);

describe.each(Object.entries(SAVED))('a ledger with %s', (_, text) => {
  test('reads like a clean one, also after a verdict and a name are added', () => {
    const file = ledgerWith(text);
    const judged = [
      ['a', '1.10', '20.nii', 'correct'],
      ['a', '1.2', '10.nii', 'incorrect'],
    ];
    expect(rowsOf(file)).toEqual([...judged, ['b', '1.2', '20.nii', null]]);
    const ledger = readLedger(file);
    expect(ledger.versions).toEqual(['1.10', '1.2']);
    changeLedger(file, () => [{ line: ledger.entries[2].line, cells: { verdict: 'correct', by: '=Kim; "K"' } }]);
    expect(rowsOf(file)).toEqual([...judged, ['b', '1.2', '20.nii', 'correct']]);
    expect(readLedger(file).table.rows[2].get('by')).toBe('=Kim; "K"');
  });
});

test('an edit keeps the title, other columns, the separator and the line ends', () => {
  const text = '\ufeffMarch;;;;\r\ncase;version;mask;verdict;note\r\n;;;;\r\na;v1;20.nii;;"größer; 2,5 mm"\r\n';
  const file = ledgerWith(text);
  changeLedger(file, () => [{ line: 4, cells: { verdict: 'correct' } }]);
  expect(readFileSync(file, 'utf8')).toBe(text.replace('nii;', 'nii;correct'));
});

test('what another program saves during an edit is kept, and the edit is made anew', () => {
  const file = ledgerWith(CLEAN);
  changeLedger(file, ({ entries }) => {
    if (entries.length === 3) appendFileSync(file, 'c,1.2,20.nii,\n');
    return [{ line: 4, cells: { verdict: 'correct' } }];
  });
  expect(readFileSync(file, 'utf8')).toBe(`${CLEAN.trimEnd()}correct\nc,1.2,20.nii,\n`);
});

test('a lock that looks old is watched for a second, since clocks differ, and then broken', () => {
  const file = ledgerWith(CLEAN);
  writeFileSync(`${file}.lock`, '');
  utimesSync(`${file}.lock`, 0, 0);
  const startMs = Date.now();
  changeLedger(file, () => [{ line: 4, cells: { verdict: 'correct' } }]);
  expect(Date.now() - startMs).toBeGreaterThanOrEqual(1000);
  expect([rowsOf(file)[2][3], existsSync(`${file}.lock`)]).toEqual(['correct', false]);
});

test('every faulty row is reported with its line', () => {
  const file = ledgerOf(
    'a,v1,20.nii,corect',
    '',
    'a,v2,lost.nii,correct',
    'a,v1,20.nii,',
    ',v1,20.nii,',
    'b,V2,20.nii,',
    'a,v1,10.nii,correct,Kim',
  );
  expectRefusal(
    segsim(['oracle', 'train', file]),
    'ledger.csv:2: "corect" is not a verdict',
    'ledger.csv:4: the mask "lost.nii" does not exist',
    'ledger.csv:5: case "a" has version "v1" on line 2 too',
    'ledger.csv:6: the row has no case',
    'ledger.csv:7: the version "V2" is spelt "v2" on line 4',
    'ledger.csv:8: case "a" has another mask for version "v1" on line 2',
  );
});

describe('pairs', () => {
  const pairsOf = async (ledger: string, options = {}, name = 'pairs.csv') => {
    let measured = 0;
    const out = join(dirname(ledger), name);
    const table = await writePairs(ledger, out, { ...quiet, onMeasure: () => measured++, ...options });
    const column = (key: string) => table.rows.map(({ values }) => values[table.attributes.indexOf(key)]);
    return { table, out, measured, column };
  };

  test("follow Table 3, take the older mask as the reference, and leave out the oracle's verdicts", async () => {
    const ledger = ledgerOf(
      ...['a,v1,20.nii,correct', 'b,v2,10.nii,incorrect', 'b,v1,5.nii,incorrect', 'a,v3,10.nii,incorrect'],
      ...['a,v2,16.nii,correct', 'b,v3,20.nii,correct,Oracle', 'a,v4,20.nii,'],
    );
    const { table, column } = await pairsOf(ledger);
    expect(table.attributes).toEqual(FAMILIES.all);
    expect(table.rows.map((row) => row.class)).toEqual(['inconsistent', 'inconsistent', 'consistent']);
    expect(column('tpvf')).toEqual([10 / 20, 10 / 16, 16 / 20]);
  });

  test.each(['pairs.csv', 'pairs.arff'])(
    'come back from %s as they were, with gaps for an empty mask',
    async (name) => {
      const rows = ['v1,20.nii,correct', 'v2,17.nii,correct', 'v3,0.nii,incorrect'].map(
        (row) => `"O'Neil, 5% {a}",${row}`,
      );
      const { table, out, column } = await pairsOf(ledgerOf(...rows), {}, name);
      expect(column('rmssd').map(Number.isNaN)).toEqual([false, true, true]);
      expect(readPairTable(out)).toEqual(table);
    },
  );

  test('are measured once, and again only if a mask, a setting or the store has changed', async () => {
    const ledger = ledgerOf(
      'a,v1,20.nii,correct',
      'a,v2,16.nii,correct',
      'b,v1,20.nii,correct',
      'b,v2,10.nii,incorrect',
    );
    const [first, second] = [await pairsOf(ledger), await pairsOf(ledger)];
    expect([first.measured, second.measured, second.table]).toEqual([2, 0, first.table]);
    writeVolume(join(dirname(ledger), '16.nii'), bar(18), GRID);
    const changed = await pairsOf(ledger);
    expect([changed.measured, changed.column('jaccard')]).toEqual([1, [0.9, 0.5]]);
    writeFileSync(`${ledger}.measures`, readFileSync(`${ledger}.measures`, 'utf8').slice(0, -9));
    expect((await pairsOf(ledger)).measured).toBe(1);
    expect((await pairsOf(ledger, { odetExponent: 1 })).measured).toBe(2);
  });

  test('name the row of a damaged mask, refuse a label that no mask has, and never replace the ledger', async () => {
    const ledger = ledgerWith(CLEAN);
    await expect(pairsOf(ledger, { label: 3 })).rejects.toThrow(/ledger.csv:3.*no label 3/);
    await expect(pairsOf(ledger, {}, 'ledger.csv')).rejects.toThrow('Give --out another file');
    await expect(pairsOf(ledger, {}, '10.nii')).rejects.toThrow('Give --out another file');
    writeFileSync(join(dirname(ledger), '20.nii'), 'not a mask');
    await expect(pairsOf(ledger)).rejects.toThrow(/ledger.csv:2: .*20.nii/);
  });
});

describe('a table of measures', () => {
  test.each([
    ['table.csv', 'Case;Dice;Class\na;0,5;Inconsistent\nb;9,5E-01;consistent\n'],
    ['table.csv', 'case,dice,\na,0.5,inconsistent\nb,0.95,consistent\n'],
    ['table.csv', 'class,dice,case\ninconsistent,0.5,a\nconsistent,0.95,b\n'],
    ['table.csv', ',case,dice,class\n0,a,.5,inconsistent\n1,b,0.95,consistent\n'],
    [
      'table.ARFF',
      "% c\n@RELATION r\n@ATTRIBUTE case string\n@attribute 'dice' real\n@attribute class{a}\n@DATA\n'a', 0.5, inconsistent % c\nb,0.95,consistent",
    ],
  ])('reads %s: %j', (name, text) => {
    expect(readPairTable(fileWith(text, name))).toEqual({
      attributes: ['dice'],
      rows: [
        { case: 'a', values: [0.5], class: 'inconsistent' },
        { case: 'b', values: [0.95], class: 'consistent' },
      ],
    });
  });

  test.each([
    ['table.csv', 'x,class\n1,a\nhigh,b\n', 'table.csv:3: "high" under "x" is not a number'],
    ['table.csv', 'x;class\n1.5;a\n1,234;b\n', '"1,234" under "x" is not a number'],
    ['table.tsv', 'x\tclass\n991\ta\n1,528\tb\n', 'may mark decimals or thousands'],
    ['table.csv', '1,2,a\n3,4,b\n', 'starts with numbers'],
    ['table.arff', '@attribute x real\n@attribute c {a}\n@data\n1\n', 'table.arff:4: the row has 1 values for 2'],
    ['table.arff', 'x,class\n1,a\n', 'not an ARFF table'],
  ])('refuses %s: %j', (name, text, message) => {
    expect(() => readPairTable(fileWith(text, name))).toThrow(message);
  });
});
