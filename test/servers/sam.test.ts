import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { boxMask } from '../../src/volume/dense.js';
import { intersect } from '../../src/volume/mask-algebra.js';
import { ROOT, scratch } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { ball, GRID, opened, prompt, SPLEEN } from './support.js';

test.skipIf(!hasPython('onnx', 'onnxruntime'))(
  'the SAM example puts a click and its answer where they belong',
  async () => {
    const cwd = scratch();
    execFileSync(PYTHON, [join(ROOT, 'test/servers/toy_sam.py')], { cwd });
    for (const stretch of [false, true]) {
      const options = { stretch, level: 35, width: 170 };
      const { edit } = await opened(`exec:${quote(PYTHON)} -m segsim_sam encoder.onnx decoder.onnx`, { cwd, options });
      // The toy reaches three pixels far, so these five points cover the spleen. The next click has to keep it.
      await edit(prompt('scribble', 'add', [[6, 13, 5], [6, 17, 5], SPLEEN, [10, 13, 5], [10, 17, 5]]));
      const mask = (await edit(prompt('click', 'remove', [[20, 20, 5]]))).get(1);
      expect(mask).toEqual(intersect(ball(SPLEEN, 4.5), boxMask({ start: [0, 0, 5], size: [30, 24, 1] }, GRID.size)));
    }
  },
);
