import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from 'segsim';
import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { promptArrays } from '../../src/editing/servers/cvpr2025/inputs.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { boxMask } from '../../src/volume/dense.js';
import { asOnlyLabel } from '../../src/volume/label-masks.js';
import { ROOT } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { ball, click, EMPTY, GRID, LIVER, opened, prompt, scanFolder, SPLEEN } from './support.js';

/** The entry lies beside the scan, and is started as in its container: by a script with relative paths. */
function entry(answer = '') {
  const folder = scanFolder();
  copyFileSync(join(ROOT, 'test/servers/entry.py'), folder.at('entry.py'));
  writeFileSync(folder.at('predict.sh'), `${quote(PYTHON)} entry.py ${answer && quote(answer)}\n`);
  writeFileSync(folder.at('seen.jsonl'), '');
  const seen = () =>
    readFileSync(folder.at('seen.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return {
    ...folder,
    seen,
    open: (settings = {}) => opened('cvpr2025:sh predict.sh', { cwd: folder.cwd, ...settings }),
  };
}

const inRound = (interaction, number: number, last: boolean) => ({ ...interaction, round: { number, last } });

test('a label that gets no prompt is no class, so the others keep their boxes', () => {
  const box = {
    ...click([2, 2, 2]),
    kind: 'box3d',
    strokes: [
      {
        voxels: [
          [1, 1, 1],
          [3, 3, 3],
        ],
      },
    ],
    label: 2,
  };
  const { classes, arrays } = promptArrays(
    [[box], [{ ...click([2, 2, 2]), label: 2 }]],
    new Map([1, 2].map((label) => [label, EMPTY])),
  );
  expect([classes, Object.keys(arrays)]).toEqual([[2], expect.arrayContaining(['boxes', 'clicks'])]);
});

describe.skipIf(!hasPython('numpy'))('an entry to the challenge', () => {
  test('is run once a round, with what the evaluator would give it', async () => {
    const { open, seen } = entry();
    const { edit } = await open({
      masks: new Map([
        [3, EMPTY],
        [7, EMPTY],
      ]),
      names: [
        [3, 'spleen'],
        [7, 'liver'],
      ],
    });
    await edit(
      inRound(
        prompt(
          'box3d',
          'add',
          [
            [17, 6, 7],
            [21, 9, 10],
          ],
          { slice: 9 },
        ),
        0,
        false,
      ),
      { label: 7 },
    );
    const boxed = await edit(
      inRound(
        prompt(
          'box3d',
          'add',
          [
            [4, 11, 2],
            [12, 19, 8],
          ],
          { slice: 5 },
        ),
        0,
        true,
      ),
      { label: 3 },
    );
    expect(boxed.get(7)).toEqual(boxMask({ start: [17, 6, 7], size: [5, 4, 4] }, GRID.size));
    await edit(inRound(click([4, 11, 2], 'remove'), 1, false), { label: 3 });
    await edit(inRound(click(LIVER), 1, true), { label: 7 });
    await edit(inRound(click(SPLEEN), 2, true), { label: 3 });
    const liverBox = {
      z_min: 7,
      z_max: 10,
      z_mid: 9,
      z_mid_x_min: 17,
      z_mid_y_min: 6,
      z_mid_x_max: 21,
      z_mid_y_max: 9,
    };
    expect(seen()).toMatchObject([
      {
        keys: ['boxes', 'imgs', 'spacing'],
        shape: [14, 24, 30],
        spacing: [2.5, 1.1, 0.8],
        range: [-50, 200],
        boxes: [{ z_mid: 5 }, liverBox],
      },
      { keys: ['boxes', 'clicks', 'clicks_order', 'imgs', 'prev_pred', 'spacing'] },
      {
        clicks: [
          { fg: [[5, 15, 8]], bg: [[2, 11, 4]] },
          { fg: [[8, 8, 19]], bg: [] },
        ],
        clicks_order: [
          ['bg', 'fg'],
          ['fg', null],
        ],
      },
    ]);
  });

  test('gets the initial mask, the options’ spacing and window, and no click that was taken back', async () => {
    const { open, seen } = entry('segs');
    const masks = asOnlyLabel(ball(LIVER, 2));
    const { edit } = await open({ masks, options: { spacing_order: 'xyz', window: '100/400' } });
    await edit(click(SPLEEN));
    expect(await edit(click([0, 0, 0], 'remove'), { undo: true, from: masks })).toEqual(masks);
    expect(seen()[1]).toMatchObject({
      spacing: [0.8, 1.1, 2.5],
      range: [32, 191],
      clicks: [{ fg: [], bg: [[0, 0, 0]] }],
    });
  });

  test.each(['segs > 0', 'np.asfortranarray(segs.astype(">i8"))'])('may answer with %s', async (answer) => {
    const masks = asOnlyLabel(ball(LIVER, 3));
    expect(await (await entry(answer).open({ masks })).edit(click([0, 0, 0], 'remove'))).toEqual(masks);
  });

  test.each([
    ['segs.T', 'has the shape (30, 24, 14), and "imgs" has (14, 24, 30)'],
    ['segs * 255', '"segs" holds 255, but the classes are 1 to 1'],
    ['segs.astype(object)', 'pickled objects, which segsim never loads'],
    ['sys.exit(0)', 'the entry wrote no outputs/case.npz'],
    ['1 / 0', 'the entry exited with code 1'],
  ])('fails its trial with the answer %s', async (answer, words) => {
    await expect((await entry(answer).open()).edit(click(SPLEEN))).rejects.toThrow(words);
  });

  test('is ended when it hangs', async () => {
    const { edit } = await entry('__import__("time").sleep(99)').open({ editMs: 300 });
    await expect(edit(click(SPLEEN))).rejects.toThrow('editor-timeout: the entry did not finish within 0.3 s');
  });

  test('is scored as by the challenge’s evaluator, for two classes with boxes', async () => {
    const { files, at } = entry();
    const editors = [`cvpr2025:${quote(PYTHON)} ${quote(at('entry.py'))}`];
    const cases = [{ ...files, label: 'all', together: true }];
    const { trials } = await run({ cases, editors, users: ['cvpr2025'], first: 'box3d', steps: 12, out: at('run') });
    // What CVPR25_iter_eval.py (748e862) gave for this entry on this scan.
    const evaluator = { dice_auc: 2.9002782, nsd_auc: 3.5467383, dice_final: 0.8161953, nsd_final: 0.9310266 };
    for (const [key, value] of Object.entries(evaluator)) expect(trials[0].clicks![key], key).toBeCloseTo(value, 6);
  });
});

test.each([{ spacing_order: 'yxz' }, { window: '40' }, { window: '40/0' }])('the option %j is refused', (options) => {
  expect(() => resolveEditor('cvpr2025:node entry.js', '.', { options })).toThrow(/of cvpr2025 cannot be/);
});
