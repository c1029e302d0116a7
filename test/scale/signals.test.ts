import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../src/workflows/run.js';
import { isRunning, until } from '../support/processes.js';
import { segsimInBackground, study } from '../support/study.js';

/** A user that never returns in its third trial on a thread, while the file `loop` exists. */
const LOOPING = `
  import { existsSync, writeFileSync } from 'node:fs';
  const randoms = new Set();
  export default { rateError({ voxels }, { random }) {
    if (randoms.add(random).size === 3 && existsSync('loop')) {
      writeFileSync('looping', '');
      for (;;);
    }
    return voxels;
  } };`;

test.each([
  { signal: 'SIGINT', jobs: '1' },
  { signal: 'SIGTERM', jobs: '2' },
] as const)(
  "$signal ends a run whose user's module loops, and keeps its trials, with --jobs $jobs",
  async ({ signal, jobs }) => {
    const { cwd, at, suite, opened } = study({ users: ['looping.mjs'] });
    writeFileSync(at('looping.mjs'), LOOPING);
    writeFileSync(at('loop'), '');
    const running = segsimInBackground(['run', suite, '--out', 'run', '--jobs', jobs], cwd);
    await until(() => existsSync(at('looping')));
    await running.says('[2/8]');
    expect(await running.kill(signal)).toBe(130);
    expect(running.output()).toMatch(/Interrupted.*--resume/s);
    expect(readdirSync(at('run/trials')).length).toBeGreaterThanOrEqual(2);
    await until(() => !opened().some(({ pid }) => isRunning(pid)));
    rmSync(at('loop'));
    expect((await run({ suite, out: at('run'), resume: true, jobs: 1 })).trials).toHaveLength(8);
  },
);
