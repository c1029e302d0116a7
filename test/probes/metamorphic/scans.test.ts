// Label maps, channels and ignored voxels under metamorphic test, and violations that are asked again.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import sliceOnly from '../../../editors/slice-only.js';
import { quiet } from '../../../src/base/input-error.js';
import { inProcessHost } from '../../../src/editing/in-process-host.js';
import { writeVolume } from '../../../src/formats/write.js';
import { editorSubjects } from '../../../src/probes/metamorphic/editor-subject.js';
import { probe } from '../../../src/probes/metamorphic/engine.js';
import { recheckViolation } from '../../../src/probes/metamorphic/recheck.js';
import { chooseRelations } from '../../../src/probes/metamorphic/relations.js';
import { openRun } from '../../../src/runs/open.js';
import { createUser, resolveUser } from '../../../src/user/named.js';
import { toDense } from '../../../src/volume/dense.js';
import { plainGrid } from '../../../src/volume/grid.js';
import { anyLabel } from '../../../src/volume/label-masks.js';
import { moveMask } from '../../../src/volume/move.js';
import { reordered } from '../../../src/volume/orientation.js';
import { VIEWS } from '../../../src/volume/view.js';
import { metamorph } from '../../../src/workflows/metamorph.js';
import { openPage } from '../../support/browser.js';
import { scratch } from '../../support/cli.js';
import { hasChromium } from '../../support/needs.js';
import { block } from '../../support/shapes.js';

const grid = plainGrid([30, 26, 20], [1, 1.2, 2]);
const { size } = grid;
const organs = (liverEnd: number, kidneyStart: number) =>
  new Map([
    [2, block(size, [4, 5, 4], [liverEnd, 18, 12])],
    [5, block(size, [kidneyStart, 7, 5], [24, 15, 11])],
  ]);
const [reference, initial] = [organs(16, 17), organs(11, 14)];
const names = new Map([
  [2, 'liver'],
  [5, 'kidney'],
]);
const channels = [...reference].map(([label, mask]) => ({
  name: names.get(label),
  image: { size, data: toDense(mask) },
}));
const abdomen = {
  ...{ name: 'abdomen', grid, fileGrid: grid, image: channels[0].image, channels },
  ...{ reference: anyLabel(reference), initial: anyLabel(initial), labels: { names, reference, initial } },
};

/** The summaries of an editor's violations. */
async function violations(editor, relations: string[], theCase = abdomen, user = 'volume') {
  const key = { case: 'case', editor: editor.name, user, seed: 0 };
  const settings = { steps: 1, views: VIEWS, maxWrong: 0.25, maxWrongExact: 0 };
  const trial = { key, theCase, user: await createUser(resolveUser(user)), host: inProcessHost(editor), ...settings };
  const [subject] = (await editorSubjects(trial)).subjects;
  const found: string[] = [];
  const keeper = { most: 1, keep: async ({ summary }) => void found.push(summary) };
  const tallies = await probe(
    subject,
    { relations: await chooseRelations(relations), combine: false, budget: 60 },
    keeper,
  );
  expect(!subject.isIdle && tallies.every(({ cases }) => cases > 0)).toBe(true);
  return found;
}

const labelEditor = (edit, accepts = ['sketch']) => ({
  ...{ name: 'mine', labels: true, accepts },
  open: (opened) => ({ edit: (mask, interaction, { maskView }) => (edit(mask, interaction, maskView, opened), mask) }),
});
const paint = (_, { strokes, label }, view) =>
  strokes.forEach(({ voxels }) => voxels.forEach((voxel) => view.set(...voxel, label)));

describe('on a label map with two channels', () => {
  test('an editor of binary masks violates nothing', async () => {
    expect(await violations(sliceOnly, ['composite'])).toEqual([]);
  });

  test('every channel follows the change', async () => {
    const bySecondChannel = labelEditor((mask, _, __, { images }) =>
      images[1].image.forEach((set, at) => (mask[at] = set ? 5 : mask[at] === 5 ? 0 : mask[at])),
    );
    expect(await violations(bySecondChannel, ['flip', 'permute'])).toEqual([]);
  });

  test('a box3d follows the change', async () => {
    const fill = (
      _,
      {
        strokes: [
          {
            voxels: [a, b],
          },
        ],
        label,
      },
      view,
    ) => {
      for (let z = a[2]; z <= b[2]; z++)
        for (let y = a[1]; y <= b[1]; y++) for (let x = a[0]; x <= b[0]; x++) view.set(x, y, z, label);
    };
    expect(await violations(labelEditor(fill, ['box3d', 'click']), ['exact'], abdomen, 'box3d')).toEqual([]);
  });

  // The edited label is right, but the kidney loses its first voxel, which a flip makes another.
  const nibbling = labelEditor((mask, ...rest) => (paint(mask, ...rest), (mask[mask.indexOf(5)] = 0)));

  test("a fault in a neighbour is a violation, unless that neighbour's voxels are ignored", async () => {
    expect(await violations(nibbling, ['flip'])).toEqual([
      expect.stringContaining('in label kidney as liver was edited'),
    ]);
    const [kidney, liver] = [
      initial.get(5),
      new Map([
        [2, organs(13, 25).get(2)],
        [5, block(size, [27, 1, 1], [28, 2, 2])],
      ]),
    ];
    const labels = { names, reference: liver, initial };
    expect(
      await violations(nibbling, ['flip'], { ...abdomen, labels, reference: anyLabel(liver), ignored: kidney }),
    ).toEqual([]);
  });
});

describe('a violation in a file that is stored as RAS, with its slices from head to foot', async () => {
  const cwd = scratch();
  const fileGrid = reordered(grid, [0, 1, 2], [true, true, true]);
  for (const [name, masks] of Object.entries({ reference, initial })) {
    writeVolume(join(cwd, `${name}.nii`), moveMask(masks.get(2), grid, fileGrid), fileGrid);
  }
  const pencil = (body) => `export default { name: 'pencil', accepts: ['sketch'], open: () => ({
    edit(mask, { strokes }, { maskView }) {
      for (const [x, y, z] of strokes.flatMap(({ voxels }) => voxels)) { ${body} }
      return mask;
    } }) };`;
  const EDITORS = {
    faulty: pencil('maskView.set(x, y, z + 1, 1); maskView.set(x, y, z, 1);'),
    mended: pencil('maskView.set(x, y, z, 1);'),
    otherwise: pencil('maskView.set(x, y, z - 1, 1);'),
    idle: pencil(''),
    crashing: pencil('throw new Error("no model");'),
  };
  for (const [name, text] of Object.entries(EDITORS)) writeFileSync(join(cwd, `${name}.mjs`), text);
  const found = metamorph({
    cases: { reference: join(cwd, 'reference.nii'), initial: join(cwd, 'initial.nii') },
    ...{
      editors: [join(cwd, 'faulty.mjs')],
      views: ['axial'],
      relations: ['flip'],
      steps: 1,
      out: join(cwd, 'out'),
      warn: quiet,
    },
  });

  test.each([
    ['faulty', true, /still there \(flip z\)/],
    ['mended', false, /is gone/],
    ['otherwise', true, /still there/],
    ['idle', null, /changes nothing/],
    ['crashing', null, /on the unchanged input.*no model/s],
  ])('asked of the %s editor, is there: %s', async (name, present, words) => {
    const [{ folder }] = (await found).violations;
    const host = inProcessHost((await import(join(cwd, `${name}.mjs`))).default);
    expect(await recheckViolation(folder, { host, options: {} }, quiet)).toEqual({
      present,
      summary: expect.stringMatching(words),
    });
  });

  test.skipIf(!hasChromium())("has the file's slice numbers, on the page and in its stored steps", async () => {
    const {
      violations: [{ folder }],
      report,
    } = await found;
    const [source, changed] = [join(folder, 'source'), folder].map(
      (run) => [...openRun(run).trials()][0].steps[1].action!,
    );
    expect([source.fileSlice, changed.fileSlice]).toEqual(
      [source, changed].map(({ interaction }) => 19 - interaction.slice),
    );
    const captions = await (await openPage(report)).locator('.violation figcaption').allInnerTexts();
    expect(captions.slice(0, 2).map((text) => Number(/\d+/.exec(text)))).toEqual([source.fileSlice, changed.fileSlice]);
    expect(JSON.parse(readFileSync(join(folder, 'violation.json'), 'utf8')).format).toBe(1);
  });
});
