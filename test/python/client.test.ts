// Runs the Python package's own tests, which lie beside this file, against the checkout.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';

const PYTHONPATH = ['python', 'test/python'].map((folder) => join(ROOT, folder)).join(delimiter);

test.skipIf(!hasPython('numpy', 'pandas', 'pytest')).each(['workflows', 'user', 'processes'])(
  'test_%s.py passes',
  (name) => {
    const words = [
      '-m',
      'pytest',
      '-q',
      '-p',
      'no:cacheprovider',
      '--basetemp',
      scratch(),
      `test/python/test_${name}.py`,
    ];
    const { status, stdout } = spawnSync(PYTHON, words, {
      cwd: ROOT,
      env: { ...process.env, PYTHONPATH },
      encoding: 'utf8',
    });
    expect(status, stdout).toBe(0);
  },
  300_000,
);
