import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { beforeAll, describe, expect, test } from 'vitest';
import sliceOnly from '../../editors/slice-only.js';
import { casesSchema } from '../../src/cases/schema.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { searchCase } from '../../src/probes/hunt/search.js';
import { suiteEntryOf } from '../../src/probes/hunt/suite-entry.js';
import { SETBACK_MARGINS, setbacksOf } from '../../src/runs/figures.js';
import { resolveUser } from '../../src/user/named.js';
import { offsetOf } from '../../src/volume/grid.js';
import { difference, union } from '../../src/volume/mask-algebra.js';
import { voxelsOf } from '../../src/volume/mask.js';
import { planCases } from '../../src/suites/plan.js';
import { saveFinds } from '../../src/workflows/save-finds.js';
import { expectRefusal, ROOT, scratch, segsim } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { block, maskWhere, slowDistanceMm } from '../support/shapes.js';
import { caseOf, editorThat, trialOn } from '../support/trials.js';

describe('the search', () => {
  const size = [30, 24, 18] as const;
  const body = block(size, [2, 2, 2], [12, 20, 14]);
  const lump = maskWhere(size, ([x, y, z]) => Math.hypot(x - 14, y - 11, z - 8) <= 6);
  const theCase = caseOf(union(body, block(size, [24, 3, 3], [27, 7, 6])), union(body, lump));

  /** `slice-only`, except where `fault` gives an answer. */
  const faulty = (fault) => ({
    ...sliceOnly,
    open: (editorCase) => ({
      edit: (...given) => fault(...given) ?? sliceOnly.open(editorCase).edit(...given),
    }),
  });
  const search = (editor, settings = {}) =>
    searchCase({
      ...{ theCase, host: inProcessHost(editor), options: {}, user: resolveUser('mixed'), seed: 0 },
      ...{ budget: 60, steps: 20, jitterMm: 2, margins: SETBACK_MARGINS, ...settings },
    });
  const lastOf = ({ moves }) => moves.at(-1).interaction;

  test('finds a fault in the last slice of an error, which the expert never visits', async () => {
    const editor = faulty((mask, { view, slice }) => (view === 'axial' && slice === 13 ? mask.fill(0) : undefined));
    const expert = await trialOn(theCase, { editor, steps: 3 });
    expect(setbacksOf(expert)).toEqual([]);
    const { suspects } = await search(editor);
    expect(lastOf(suspects[0])).toMatchObject({ view: 'axial', slice: 13 });
  });

  test('climbs towards the input that does the most harm', async () => {
    // The harm grows with the slice, up to the lump's last sagittal one.
    const editor = faulty((mask, { view, slice, intent }) =>
      view === 'sagittal' && intent === 'add' ? mask.fill(0, 0, offsetOf([0, 0, slice - 10], size)) : undefined,
    );
    expect(lastOf((await search(editor)).suspects[0]).slice).toBe(20);
  });

  test('tries a box3d around an error, for an editor that takes nothing else', async () => {
    const editor = { ...editorThat((mask) => mask.fill(0)), accepts: ['box3d'] };
    const { suspects } = await search(editor, { user: resolveUser('box3d'), budget: 5 });
    const [first, last] = lastOf(suspects[0]).strokes[0].voxels;
    expect([suspects.length > 1, last[2] > first[2]]).toEqual([true, true]);
  });

  test('does not blame an editor for following a stroke that strays', async () => {
    const margins = { jaccard: 0.001, hausdorff: 0.5 };
    const pencil = editorThat((mask, { strokes, intent }) => {
      for (const voxel of strokes.flatMap(({ voxels }) => voxels))
        mask[offsetOf(voxel, size)] = Number(intent === 'add');
      return mask;
    });
    expect(await search(pencil, { margins, jitterMm: 4 })).toEqual({ edits: 60, suspects: [], failure: null });
  });

  test.each([0, 2])(
    'keeps to its budget and to %d mm of jitter, takes each try back, and repeats',
    async (jitterMm) => {
      const record = async () => {
        const calls = [];
        const editor = faulty((_, interaction, { step, undo }) => void calls.push({ step, undo, interaction }));
        await search(editor, { jitterMm, budget: 45 });
        return calls;
      };
      const calls = await record();
      expect(calls).toHaveLength(45);
      expect(calls.map(({ undo }) => undo)).toEqual(calls.map(({ step }, i) => step === calls[i - 1]?.step));
      const wrong = voxelsOf(difference(theCase.initial, theCase.reference));
      const drawn = calls.flatMap(({ interaction }) => interaction.strokes.flatMap(({ voxels }) => voxels));
      const farthestMm = Math.max(...drawn.map((voxel) => slowDistanceMm(voxel, wrong, [1, 1, 1])));
      // An end may overshoot by the bound and be moved by it too, and is then rounded to a pixel.
      expect(farthestMm).toBeLessThanOrEqual(jitterMm && 2 * jitterMm + 0.71);
      expect(farthestMm).toBeGreaterThanOrEqual(jitterMm);
      expect(await record()).toEqual(calls);
    },
  );

  test('goes on after a crash from the same mask, and counts the edits that lead back there', async () => {
    let edits = 0;
    const editor = faulty((_mask, _input, { step }) => {
      if (++edits === 25) throw new Error(`at step ${step}`);
    });
    const searched = await search(editor);
    expect([searched.edits, edits, searched.failure]).toEqual([60, 60, null]);
    expect([searched.suspects[0].severity, searched.suspects[0].moves.length]).toEqual([Infinity, 2]);
  });
});

describe('segsim hunt', () => {
  const cwd = scratch();
  const editor = (fault) => `export default {
    name: 'mine', accepts: ['sketch'],
    open() {
      let edits = 0;
      return { edit: (mask, { view }) => (edits++, ${fault} ? mask.fill(0) : 'refused') };
    },
  };`;
  const inCwd = (...args) => segsim(args, { cwd });
  const flags = ['--budget', '12', '--finds', '2', '--no-images'];
  let hunted;

  beforeAll(() => {
    writeFileSync(join(cwd, 'suite.yaml'), '# Mine\nCases:\n  generate: { small: true }\n  flaws: { seed: 3 }\n');
    writeFileSync(join(cwd, 'faulty.mjs'), editor("view === 'coronal'"));
    writeFileSync(join(cwd, 'mended.mjs'), editor('false'));
    writeFileSync(join(cwd, 'tiring.mjs'), editor('edits > 5'));
    const { status, stdout, stderr } = inCwd(
      'hunt',
      'suite.yaml',
      '--editor',
      'faulty.mjs',
      '--out',
      'h',
      ...flags,
      '--json',
    );
    expect(status, stderr).toBe(1);
    hunted = JSON.parse(stdout);
  });

  test('reports its finds with a command that replays each', () => {
    expect(hunted).toMatchObject({ edits: 12, report: join('h', 'run', 'report.html') });
    expectToFit('hunt.result', hunted);
    const [find] = hunted.finds;
    expect(find).toMatchObject({ number: 1, repeats: true, input: { view: 'coronal' }, jaccard: { after: 0 } });
    const { status, stderr } = inCwd(...split(find.replay).slice(1), '--editor', 'faulty.mjs');
    expect(status, stderr).toBe(0);
    expect(existsSync(join(cwd, 'segsim-replay'))).toBe(true);
  });

  test('a saved find fails the faulty editor, and passes the mended one', () => {
    const saved = inCwd('hunt', 'save', 'h', 'kept/regressions.yaml', '1');
    expect(saved.stdout, saved.stderr).toMatch(/Added 1 case/);
    const check = (spec) => inCwd('run', 'kept/regressions.yaml', '--editor', spec, '--no-images', '--json');
    const [faulty, mended] = [check('faulty.mjs'), check('mended.mjs')];
    expect([faulty.status, mended.status], mended.stderr).toEqual([1, 0]);
    expect(JSON.parse(faulty.stdout).trials[0].start.jaccard).toBe(hunted.finds[0].jaccard.before);
  });

  test('a saved find is not played past --steps without a word, nor refused for an editor of other gestures', () => {
    const saved = inCwd('hunt', 'save', 'h', 'both/regressions.yaml', '1', '--json');
    expectToFit('saveFinds.result', JSON.parse(saved.stdout));
    const [script] = readdirSync(join(cwd, 'both/regressions-finds')).map((name) =>
      join(cwd, 'both/regressions-finds', name),
    );
    const stored = JSON.parse(readFileSync(script, 'utf8'));
    writeFileSync(script, JSON.stringify({ ...stored, moves: [stored.moves[0], stored.moves[0]] }));
    const editors = ['--editor', 'mended.mjs', '--editor', 'random-walker'];
    const { status, stderr } = inCwd('run', 'both/regressions.yaml', ...editors, '--steps', '1', '--list');
    expect([status, stderr]).toEqual([0, expect.stringContaining('after step 1 are not played')]);
  });

  test('saving into a suite keeps what it had, and a second time changes nothing', async () => {
    const options = { hunt: join(cwd, 'h'), suite: join(cwd, 'suite-copy.yaml') };
    writeFileSync(options.suite, readFileSync(join(cwd, 'suite.yaml')));
    const names = hunted.finds.map(({ saved_as }) => saved_as);
    expect(saveFinds(options).added).toEqual(names);
    const text = readFileSync(options.suite, 'utf8');
    expect(text).toMatch(/^# Mine\n[^]*users:\n {2}- volume\n {2}- name: finds\n/);
    expect((await planCases({ suite: options.suite })).map(({ name }) => name)).toEqual(['lesion-0', ...names]);
    expect(saveFinds(options).added).toEqual([]);
    expect(readFileSync(options.suite, 'utf8')).toBe(text);
  });

  test('what cannot be saved is refused, and nothing is written', () => {
    const [hunt, suite] = [join(cwd, 'h'), join(cwd, 'other.yaml')];
    expect(() => saveFinds({ hunt, suite, finds: [9] })).toThrow(/has no find 9/);
    expect(() => saveFinds({ hunt: cwd, suite })).toThrow(/hunt.json: there is no such file/);
    expect(existsSync(suite)).toBe(false);
    writeFileSync(suite, '<<: { users: [novice] }\n');
    expect(() => saveFinds({ hunt, suite })).toThrow(/"users" comes from an alias/);
    writeFileSync(suite, 'stop_at: 0.5\n');
    expect(() => saveFinds({ hunt, suite })).toThrow(/"stop_at" could end a trial before the find/);
    expect(readFileSync(suite, 'utf8')).toBe('stop_at: 0.5\n');
  });

  test('harm that does not repeat in a fresh session gives no verdict', () => {
    const { status, stdout } = inCwd('hunt', 'suite.yaml', '--editor', 'tiring.mjs', ...flags);
    expect(status).toBe(3);
    expect(stdout).toMatch(/^1\? +mine/m);
  });

  test('no harm is exit code 0, and a used folder is refused', () => {
    const { status, stdout } = inCwd('hunt', 'suite.yaml', '--editor', 'mended.mjs', ...flags);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^Of 12 edits, none /)]);
    expectRefusal(inCwd('hunt', 'suite.yaml', '--out', 'h'), /not empty/);
  });
});

test('the finds of a hunt of format 1 can be saved', async () => {
  const suite = join(scratch(), 'suite.yaml');
  const { added } = saveFinds({ hunt: join(ROOT, 'test/fixtures/hunt-format-1'), suite });
  expect(added).toHaveLength(1);
  expect((await planCases({ suite })).map(({ name }) => name)).toEqual(added);
});

describe('on a label map', () => {
  const cwd = scratch();
  const inCwd = (...args) => segsim(args, { cwd });
  // It leaves the edited label as it is, and in the coronal view erases every fifth voxel of the others.
  const editor = (isFaulty) => `export default {
    name: 'mine', accepts: ['click', 'box3d'], labels: true,
    open: () => ({ edit: (mask, { view, label }) =>
      mask.map((value, at) => (${isFaulty} && view === 'coronal' && value !== label && at % 5 === 0 ? 0 : value)) }),
  };`;

  test('harm to a neighbour is a find that names both labels, and that fails the editor once it is saved', () => {
    writeFileSync(join(cwd, 'suite.yaml'), 'cases: { generate: { shape: abdomen, small: true }, together: true }');
    writeFileSync(join(cwd, 'faulty.mjs'), editor(true));
    writeFileSync(join(cwd, 'mended.mjs'), editor(false));
    const flags = ['--budget', '12', '--finds', '1', '--no-images', '--out', 'h'];
    const { stdout, stderr, status } = inCwd('hunt', 'suite.yaml', '--editor', 'faulty.mjs', ...flags);
    expect(status, stderr).toBe(1);
    const [{ label, harmed_label, jaccard }] = JSON.parse(readFileSync(join(cwd, 'h/hunt.json'), 'utf8')).finds;
    expect(harmed_label).not.toBe(label);
    expect(jaccard.after).toBeLessThan(0.9 * jaccard.before);
    expect(stdout).toMatch(new RegExp(`label ${label}, coronal \\d+: harms label ${harmed_label}`));
    saveFinds({ hunt: join(cwd, 'h'), suite: join(cwd, 'kept.yaml') });
    const check = (spec) => inCwd('run', 'kept.yaml', '--editor', spec, '--no-images').status;
    expect([check('faulty.mjs'), check('mended.mjs')]).toEqual([1, 0]);
  });

  test.each([
    [{ together: [{ label: 1 }, { label: 'Liver' }] }, { together: true, label: [1, 'Liver'] }],
    [
      { together: [], label: 'all', start: 'editor' },
      { together: true, label: 'all', start: 'editor' },
    ],
    [
      { object: 2, segLabel: 3, labelName: 'liver' },
      { object: 2, seg_label: 3 },
    ],
    [
      { image: '/a/t1.nii', channels: ['t1', 't2'].map((name) => ({ name, image: `/a/${name}.nii` })) },
      { image: { t1: 't1.nii', t2: 't2.nii' } },
    ],
    [
      {
        image: '/a/i.nii',
        channel: 0,
        channels: [0, 1].map((channel) => ({ name: `${channel}`, image: '/a/i.nii', channel })),
      },
      { image: 'i.nii', channel: 'all' },
    ],
  ])('a source with %j is saved as %j', (source, entry) => {
    const saved = suiteEntryOf({ name: 'a', reference: '/a/r.nii', ...source }, '/a');
    expect(casesSchema.parse(saved)).toEqual({ name: 'a', reference: 'r.nii', ...entry });
  });
});
