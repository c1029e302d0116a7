import { readFileSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { InputError } from '../../src/base/input-error.js';
import { Hosts } from '../../src/editing/hosts.js';
import { performAll } from '../../src/pool/pool.js';
import { run } from '../../src/workflows/run.js';
import { ROOT } from '../support/cli.js';
import { fileWith, programEditor } from '../support/editors.js';
import { isRunning } from '../support/processes.js';
import { study, untimedResults } from '../support/study.js';

vi.mock('node:os', async (original) => ({ ...(await original()), availableParallelism: () => 5 }));

const inputError = pathToFileURL(`${ROOT}/dist/src/base/input-error.js`);
const WORK = fileWith(
  'work.mjs',
  `import { threadId } from 'node:worker_threads';
  import { InputError } from '${inputError}';
  export async function perform(shared, task) {
    if (task === 'refuse') throw new InputError({ problem: 'no good', remedy: 'Mend it.' });
    if (task === 'exit') process.exit(7);
    await new Promise((resolve) => setTimeout(resolve, shared.ms));
    return { threadId, uses: ++shared.uses };
  }`,
);

/** A job takes `ms`, and on a thread does as WORK says. */
async function results(tasks: unknown[], { ms = 0, kind = 'module', bytes = 0, ...options } = {}) {
  const [shared, all] = [{ uses: 0, ms }, []];
  async function perform() {
    await sleep(ms);
    return { threadId: 0 };
  }
  const jobs = tasks.map((task) => ({ shared, task, kind, bytes }));
  const batch = { perform, file: relative(ROOT, WORK), hosts: new Hosts({ editMs: 1, openMs: 1 }), jobs };
  await performAll({ ...batch, count: jobs.length, onResult: (result) => all.push(result) }, options);
  expect(all).toHaveLength(tasks.length);
  return all;
}
const threadsIn = (all) => new Set(all.map(({ threadId }) => threadId)).size;
const many = (count: number) => Array(count).fill(null);

test.each([
  ['little work starts no thread', 2, {}, 1],
  ['much work takes all cores', 12, { ms: 1500 }, 5],
  ['a program stays in one lane', 20, { ms: 100, kind: 'exec' }, 1],
  ['a program gets the lanes that are asked for', 4, { kind: 'exec', jobs: 2 }, 2],
  ['jobs that do not fit the memory together run one by one', 4, { jobs: 4, memory: 3, bytes: 2 ** 21 }, 1],
  ['a job larger than the memory still runs', 1, { memory: 1, bytes: 2 ** 30 }, 1],
])('%s', async (_, count, options, threads) => {
  expect(threadsIn(await results(many(count), options))).toBe(threads);
});

test('a thread gets what its jobs share only once', async () => {
  const inThread = (await results(many(4), { jobs: 2, ms: 3000 })).filter(({ threadId }) => threadId > 0);
  expect(inThread.map(({ uses }) => uses)).toEqual(inThread.map((_, i) => i + 1));
});

test("a thread's input error stays one, and its death is no hang", async () => {
  await expect(results([null, 'refuse'], { jobs: 2 })).rejects.toEqual(
    new InputError({ problem: 'no good', remedy: 'Mend it.' }),
  );
  await expect(results([null, 'exit'], { jobs: 2 })).rejects.toThrow('code 7');
});

test('threads give the results of one thread, with an editor process each, and from one reading of the cases', async () => {
  const { suite, at, opened } = study();
  const cases = [0, 1, 2, 3].map((i) => {
    const reference = at(`reference-${i}.nrrd`);
    return { name: `c${i}`, reference, image: reference, initial: at(`initial-${i}.nrrd`) };
  });
  await run({ suite, cases, out: at('one'), jobs: 1 });
  const onProgress = () => cases.forEach(({ reference }) => rmSync(reference, { force: true }));
  await run({ suite, cases, out: at('three'), jobs: 3, onProgress, warn: expect.unreachable });
  expect(untimedResults(at('three'))).toEqual(untimedResults(at('one')));
  expect(untimedResults(at('one')).rows).toHaveLength(8 * 4);
  const pids = new Set(opened().map(({ pid }) => pid));
  expect([pids.size, [...pids].filter(isRunning)]).toEqual([1 + 3, []]);
});

test('the one process of a program is the one that was greeted', async () => {
  const { suite, at } = study({ users: ['click'] });
  const top = `fs.appendFileSync(${JSON.stringify(at('starts'))}, 'x');`;
  const editor = programEditor("setTimeout(say, 100, { type: 'refused' });", { top });
  const { trials } = await run({ suite, editors: [editor], out: at('run') });
  expect([trials.length, readFileSync(at('starts'), 'utf8')]).toEqual([8, 'x']);
});
