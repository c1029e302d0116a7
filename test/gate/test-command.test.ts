import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/input-error.js';
import { assertNoRegression, testSuite } from '../../src/workflows/test.js';
import { CLI, expectRefusal, scratch, segsim } from '../support/cli.js';
import { until } from '../support/processes.js';
import { expectToFit } from '../support/schemas.js';
import { addCase, contentsOf, gate, optionsIn, repository, setFault, SUITE, typed } from './support.js';

const TEST = ['test', 'suite.yaml', '--baseline', 'baseline'];

let original: string;
beforeAll(async () => {
  original = repository();
  await gate(original, { update: true });
});

/** The repository with its baseline, in another place. */
function checkout(fault = 'none') {
  const folder = join(scratch(), 'moved');
  cpSync(original, folder, { recursive: true });
  setFault(folder, fault);
  return folder;
}

describe('verdicts', () => {
  test('the same editor passes after the repository has moved', async () => {
    const result = await assertNoRegression(optionsIn(checkout()));
    expect(result).toMatchObject({ verdict: 'pass', findings: [], cases: ['a', 'b c'] });
    expect(result.notes.join()).toContain('another mask than the base at none of 12 steps');
    expect(existsSync(result.report)).toBe(true);
  });

  test('a fault fails in every form of output, and the command of each finding shows it', () => {
    const cwd = checkout('blob');
    const env = { GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') };
    const { status, stdout } = segsim([...TEST, '--json', '--junit', 'ci/gate.xml', '--jobs', '2'], { cwd, env });
    const { verdict, findings } = JSON.parse(stdout);
    expectToFit('testSuite.result', JSON.parse(stdout));
    expect([status, verdict]).toEqual([1, 'fail']);
    const own = findings.filter((each) => each.case === 'b c');
    const place = { editor: 'tool', user: 'volume', seed: 0, step: 4, measure: 'hausdorff' };
    expect(own).toMatchObject([
      { check: 'spike', ...place },
      { check: 'lockstep', ...place },
    ]);
    const [spike, lockstep] = own.map(({ replay }) => typed(replay, cwd).result);
    expect(spike.after.hausdorff - spike.before.hausdorff).toBe(own[0].new);
    expect([lockstep.recorded.hausdorff, lockstep.after.hausdorff, lockstep.differingVoxels]).toEqual([
      own[1].base,
      own[1].new,
      1,
    ]);
    expect(readFileSync(join(cwd, 'ci/gate.xml'), 'utf8')).toContain('tests="3" failures="2"');
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/^## segsim FAIL[^]*step 4/);
  });

  test.each([
    { fault: 'crash', message: 'no entry in' },
    { fault: 'empty', message: 'the mask is empty' },
  ])('a new $fault fails', async ({ fault, message }) => {
    const { findings } = await gate(checkout(fault));
    expect(findings[0]).toMatchObject({
      check: 'failure',
      case: 'a',
      step: 4,
      message: expect.stringContaining(message),
    });
  });

  test('from code, a regression throws its findings', async () => {
    const failing = assertNoRegression(optionsIn(checkout(), { options: { fault: 'blob' } }));
    await expect(failing).rejects.toThrow(/FAIL[^]*step 4[^]*segsim replay .* --option fault=blob/);
  });

  test("the suite's margins apply, and the caller's override them", async () => {
    const folder = checkout('blob');
    appendFileSync(join(folder, 'suite.yaml'), 'gate: { spike_mm: 99, lockstep_mm: 1 }');
    expect((await gate(folder, { margins: { lockstep_mm: 99 } })).verdict).toBe('pass');
  });

  test('a new case is listed, and one that went missing fails', async () => {
    const folder = checkout();
    renameSync(join(folder, 'data/a'), join(folder, 'data/d'));
    const { findings, notes, cases } = await gate(folder);
    expect(findings).toMatchObject([{ check: 'missing', case: 'a' }]);
    expect(notes).toContain('New cases, not judged: d.');
    expect(cases).toEqual(['b c']);
  });

  test('a crash on a new case fails', async () => {
    const folder = checkout();
    addCase(folder, 'new');
    const tool = join(folder, 'tool.mjs');
    writeFileSync(tool, readFileSync(tool, 'utf8').replace("fault === 'dead'", "opened.case === 'new'"));
    expect((await gate(folder)).findings).toMatchObject([{ check: 'failure', case: 'new', step: 1 }]);
  });

  test("a finding's command leaves out an option that only the baseline had", async () => {
    const cwd = checkout();
    const tool = join(cwd, 'tool.mjs');
    const unlisted = readFileSync(tool, 'utf8').replace("options: { fault: 'none' },", '');
    writeFileSync(tool, unlisted.replace('{ fault }', "{ fault = 'blob' }"));
    await gate(cwd, { update: true, options: { fault: 'none' } });
    const { findings } = JSON.parse(segsim([...TEST, '--json'], { cwd }).stdout);
    const found = findings.find(({ check }) => check === 'lockstep');
    expect(typed(found.replay, cwd).result.after.hausdorff).toBe(found.new);
  });

  test('an editor that does not repeat exactly is found out, and passes; a fault still fails', async () => {
    const folder = checkout('noisy');
    expect((await gate(folder, { update: true })).notes.join()).toContain('tool does not repeat exactly');
    const again = await gate(folder);
    expect([again.verdict, again.notes.join()]).toEqual(['pass', expect.stringContaining('widens the margins')]);
    expect((await gate(folder, { options: { fault: 'blob' } })).verdict).toBe('fail');
  });

  test('an editor that does not start fails, though a requirement goes by its name', async () => {
    const folder = checkout();
    writeFileSync(join(folder, 'suite.yaml'), `${SUITE}require: { measure: dice, at_least: 0.1, editor: pencil }`);
    writeFileSync(join(folder, 'tool.mjs'), 'process.exit(3);');
    expect((await gate(folder, { baseline: undefined, warn: () => {} })).findings[0].check).toBe('failure');
  });

  test('requirements need no baseline', async () => {
    const require = [{ measure: 'hausdorff', max_setback: 2 }];
    const { findings } = await gate(checkout('blob'), { baseline: undefined, require });
    expect(findings).toMatchObject(
      ['a', 'b c'].map((name) => ({ check: 'requirement', case: name, step: 4, base: 2 })),
    );
  });
});

describe('refusals', () => {
  test('a missing baseline says how to make one', () => {
    expectRefusal(segsim(TEST, { cwd: repository() }), 'there is no baseline', '--update');
  });

  const edit = (folder: string, change: (text: string) => string) =>
    writeFileSync(join(folder, 'baseline/run.json'), change(readFileSync(join(folder, 'baseline/run.json'), 'utf8')));
  const trial = (folder: string) => join(folder, 'baseline/trials/00001.json.gz');
  const editTrial = (change) => (folder: string) => {
    const stored = JSON.parse(String(gunzipSync(readFileSync(trial(folder)))));
    change(stored);
    writeFileSync(trial(folder), gzipSync(JSON.stringify(stored)));
  };

  test.each([
    ['a trial without steps', editTrial(({ steps }) => steps.splice(0)), 'damaged (steps'],
    ['a step without measures', editTrial(({ steps }) => delete steps[2].measures), 'damaged (steps.2.measures'],
    ['a step without an action', editTrial(({ steps }) => delete steps[2].action), 'damaged (steps.2.action'],
    [
      'a too-new baseline',
      (folder) => edit(folder, (text) => text.replace(/"format": \d+/, '"format": 99')),
      'newer segsim',
    ],
    ['a merge conflict', (folder) => edit(folder, (text) => `<<<<<<< HEAD\n${text}`), 'run.json: the file is damaged'],
    ['damaged noise', (folder) => edit(folder, (text) => text.replace('"noise": []', '"noise": [{}]')), 'damaged'],
    [
      'a cut trial',
      (folder) => writeFileSync(trial(folder), readFileSync(trial(folder)).subarray(0, 99)),
      '00001.json.gz: the file is damaged',
    ],
    ['a lost trial', (folder) => rmSync(trial(folder)), '00001.json.gz: this trial of the baseline is missing'],
    ['another input', (folder) => addCase(folder, 'a', 1), 'case "a" has another initial mask'],
    [
      'another user',
      (folder) => writeFileSync(join(folder, 'suite.yaml'), `${SUITE}weights: { beta: 3 }`),
      'the weights of user "volume" changed',
    ],
    [
      'other steps',
      (folder) => writeFileSync(join(folder, 'suite.yaml'), SUITE.replace('6', '7')),
      'steps changed from 6 to 7',
    ],
  ])('%s is refused before any trial', async (_, spoil, message) => {
    const folder = checkout();
    spoil(folder);
    const options = optionsIn(folder);
    const error = await testSuite(options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
    expect(readdirSync(options.out)).toEqual([]);
  });

  test.each([
    [{ baseline: undefined }, 'nothing to judge the run by'],
    [{ baseline: undefined, update: true }, 'Give --baseline'],
    [{ margins: { spike: 1 } }, 'spike_mm'],
    [{ margins: { lockstep_gain: 5 } }, 'lockstep_gain'],
    [{ editor: 'slice-only' }, 'Did you mean "editors"'],
    [{ update: 'false' }, 'true or false'],
    [{ require: [{ measure: 'dice', at_least: 1, editor: 'tol' }] }, 'Did you mean "tool"'],
    [{ require: [{ measure: 'dice', at_least: 1, user: 'novice' }] }, 'the user "novice"'],
  ])('the options %j are refused', async (options, message) => {
    await expect(gate(original, options)).rejects.toThrow(message);
  });

  test.each(['data', 'suite.yaml/gate.xml'])('--junit %s is refused before any trial', (file) => {
    const cwd = checkout();
    expectRefusal(segsim([...TEST, '--junit', file, '--out', 'run'], { cwd }), '--junit');
    expect(existsSync(join(cwd, 'run'))).toBe(false);
  });
});

describe('--update', () => {
  test('a baseline holds trials and run.json alone, with no absolute path', async () => {
    const folder = checkout();
    const editors = [{ name: 'sound', spec: join(folder, 'tool.mjs') }];
    await gate(folder, { update: true, editors });
    const files = contentsOf(join(folder, 'baseline'));
    expect(Object.keys(files).sort()).toEqual(['run.json', 'trials/00000.json.gz', 'trials/00001.json.gz']);
    for (const [name, bytes] of Object.entries(files)) {
      expect(String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes)).not.toMatch(/[" ]\/\w/);
    }
  });

  test('it replaces a damaged baseline, drops old trials, and keeps other files', async () => {
    const folder = checkout();
    rmSync(join(folder, 'data/a'), { recursive: true });
    writeFileSync(join(folder, 'baseline/run.json'), '{');
    writeFileSync(join(folder, 'baseline/README.md'), 'mine');
    await gate(folder, { update: true });
    expect(Object.keys(contentsOf(join(folder, 'baseline'))).sort()).toEqual([
      'README.md',
      'run.json',
      'trials/00000.json.gz',
    ]);
    expect(readdirSync(folder).sort()).toEqual(['baseline', 'data', 'suite.yaml', 'tool.mjs']);
  });

  test('it overwrites no other folder', async () => {
    const folder = checkout();
    await expect(gate(folder, { update: true, baseline: join(folder, 'data') })).rejects.toThrow('is no baseline');
    await expect(gate(folder, { update: true, baseline: (await gate(folder)).folder })).rejects.toThrow('holds a run');
    await expect(gate(folder, { update: true, out: join(folder, 'baseline/run') })).rejects.toThrow('a folder each');
  });

  test.each([
    { 'run.json': '{"mine": 1}' },
    { 'run.json': '', 'trials/00000.json.gz': '', 'trials/patient.csv': 'precious' },
    { 'run.json': '{ "format": 99, "versions": {} }', 'trials/00000.json.gz': '' },
  ])('nor one that only looks like its own: %j', async (files) => {
    const baseline = scratch();
    mkdirSync(join(baseline, 'trials'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(baseline, name), text);
    await expect(gate(original, { update: true, baseline })).rejects.toThrow(/is no baseline|newer segsim/);
    expect(Object.keys(contentsOf(baseline)).sort()).toEqual(Object.keys(files));
  });

  test('an editor that always fails makes no baseline', async () => {
    const folder = checkout('dead');
    expect((await gate(folder, { update: true })).verdict).toBe('fail');
    expect(contentsOf(join(folder, 'baseline'))).toEqual(contentsOf(join(original, 'baseline')));
  });

  test('an interrupted update leaves the old baseline whole', async () => {
    const cwd = checkout('hang');
    const child = spawn(process.execPath, [CLI, ...TEST, '--update', '--out', 'run'], { cwd });
    await until(() => existsSync(join(cwd, 'run/run.json')));
    child.kill('SIGINT');
    expect((await once(child, 'exit'))[0]).toBe(130);
    expect(contentsOf(join(cwd, 'baseline'))).toEqual(contentsOf(join(original, 'baseline')));
  });

  test('so does one that was killed while the folders changed places', async () => {
    const folder = checkout();
    renameSync(join(folder, 'baseline'), join(folder, '.baseline.old'));
    expect((await gate(folder)).verdict).toBe('pass');
  });
});
