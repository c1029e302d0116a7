import { appendFileSync, copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeWhole } from '../../src/base/files.js';
import { whileConnected, withConnection } from '../../src/queue/connection.js';
import { run } from '../../src/workflows/run.js';
import { worker } from '../../src/workflows/worker.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { programEditor } from '../support/editors.js';
import { hasProgram } from '../support/needs.js';
import { isRunning, until } from '../support/processes.js';
import { segsimInBackground, study, untimedResults, writeBall } from '../support/study.js';
import { freePort, listening, onOneThread, ownWorker, queueOfEditor, redisServer, usualResults } from './support.js';

test('a server that is not there, or does not answer, is an error that keeps the password to itself', async () => {
  const { cwd, suite, at } = study();
  const absent = `redis://:secret@127.0.0.1:${await freePort()}`;
  const refusal = segsim(['run', 'suite.yaml', '--queue', absent, '--out', 'run'], { cwd });
  expectRefusal(refusal, 'cannot be reached', 'ECONNREFUSED');
  expect([refusal.stderr.includes('secret'), existsSync(at('run'))]).toEqual([false, false]);
  await expect(run({ suite, queue: 'localhost:6379' })).rejects.toThrow('redis://HOST:PORT');
  const { server, port } = await listening();
  await expect(worker({ queue: `redis://127.0.0.1:${port}`, editors: [] })).rejects.toThrow('no answer within 5 s');
  server.close();
});

describe.skipIf(!hasProgram('redis-server'))('with a server', () => {
  /** A run with two worker processes, both of which are held in a trial of case c2. */
  async function heldCluster() {
    const [theStudy, server] = [study(), await redisServer()];
    const start = (...args: string[]) => segsimInBackground([...args, '--queue', server.queue], theStudy.cwd);
    const startRun = () => start('run', 'suite.yaml', '--out', 'run', '--resume');
    theStudy.hold();
    const workers = [0, 1].map(() => start('worker', '--editor', 'witness.mjs', '--jobs', '1'));
    const coordinator = startRun();
    await until(() => theStudy.opened().length === 6);
    await coordinator.says('[4/8]');
    return { ...theStudy, server, workers, coordinator, startRun };
  }

  /** The trials that the coordinators said they recorded. */
  const recorded = (...coordinators) => coordinators.flatMap(({ output }) => output().match(/c\d, .*seed \d/g) ?? []);

  async function expectEachTrialOnce(cluster, ...coordinators) {
    expect(await coordinators.at(-1).ended, coordinators.at(-1).output()).toBe(0);
    const trials = recorded(...coordinators);
    expect([trials.length, new Set(trials).size]).toEqual([8, 8]);
    expect(untimedResults(cluster.at('run'))).toEqual(await usualResults());
  }

  test("a killed worker's trial goes to the other", async () => {
    const cluster = await heldCluster();
    const [victim] = cluster.workers;
    await victim.kill('SIGKILL');
    await until(() => !cluster.opened().some(({ parent, pid }) => parent === victim.pid && isRunning(pid)));
    cluster.release();
    await cluster.coordinator.ended;
    expect(cluster.opened()).toHaveLength(9);
    await expectEachTrialOnce(cluster, cluster.coordinator);
  });

  test('a run outlasts a restart of the server that loses every job', async () => {
    const cluster = await heldCluster();
    await cluster.server.process.kill('SIGKILL');
    await cluster.coordinator.says('cannot be reached');
    cluster.release();
    await cluster.server.start();
    await expectEachTrialOnce(cluster, cluster.coordinator);
  });

  test('a restarted coordinator takes the answers that came meanwhile, and an interrupted worker returns its trial', async () => {
    const cluster = await heldCluster();
    const queue = queueOfEditor(cluster.server.queue, 'witness');
    await cluster.coordinator.kill('SIGKILL');
    expect(await cluster.workers[0].kill('SIGINT')).toBe(130);
    expect(await queue.getJobCounts('active', 'waiting')).toMatchObject({ active: 1, waiting: 3 });
    cluster.release();
    await until(async () => (await queue.getCompletedCount()) >= 4);
    const second = cluster.startRun();
    await second.ended;
    expect([cluster.opened().length, await queue.getJobCountByTypes()]).toEqual([9, 0]);
    await expectEachTrialOnce(cluster, cluster.coordinator, second);
  });

  test('a job holds no command, a worker without its editor leaves it, and an interrupted run takes it back', async () => {
    const [{ suite, at }, { queue }] = [study({ users: ['click'] }), await redisServer()];
    const editor = programEditor(`fs.writeFileSync(${JSON.stringify(at('ran'))}, ''); say({ type: 'refused' });`);
    await ownWorker({ queue, editors: ['slice-only'] });
    const [ending, warnings] = [new AbortController(), []];
    const options = { suite, queue, editors: [editor], out: at('run'), signal: ending.signal };
    const running = run({ ...options, warn: (message) => warnings.push(message) });
    await until(() => warnings.some((message) => /no worker has the editor test.*--editor 'test=exec:/.test(message)));
    const jobs = await queueOfEditor(queue, 'test').getWaiting();
    expect([jobs.length, /editor\.cjs|exec:/.test(JSON.stringify(jobs))]).toEqual([8, false]);
    ending.abort();
    await expect(running).rejects.toThrow('aborted');
    expect([await queueOfEditor(queue, 'test').count(), existsSync(at('ran'))]).toEqual([0, false]);
    await expect(worker({ queue, editors: [] })).rejects.toThrow('--editor');
  });

  test("users' files are loaded only where the worker allows them; sweeps, oracles and threads work there too", async () => {
    const editors = [
      { spec: 'slice-only', name: 'flat' },
      { spec: 'witness.mjs', name: 'w', sweep: { a: [1, 2] } },
    ];
    const [theStudy, { queue }] = [
      study({ users: ['mine.mjs', { script: 'scripts' }], oracle: 'paper', editors, seeds: [1] }),
      await redisServer(),
    ];
    const { suite, at } = theStudy;
    writeFileSync(at('mine.mjs'), "export default { base: 'distance' };");
    const move = {
      kind: 'sketch',
      intent: 'add',
      view: 'axial',
      slice: 6,
      strokes: [{ closed: false, voxels: [[6, 8, 6]] }],
      marks: [],
    };
    writeWhole(at('scripts/c1.json'), JSON.stringify({ format: 1, case: 'c1', size: [20, 18, 12], moves: [move] }));
    const served = { queue, editors: [`w=${at('witness.mjs')}`, 'slice-only'], jobs: 2 };
    const stop = await ownWorker(served);
    await expect(run({ suite, queue, out: at('run'), warn: () => {} })).rejects.toThrow(
      /the run needs .*(mine\.mjs|scripts).*--allow/,
    );
    await stop();
    await ownWorker({ ...served, allow: [at('mine.mjs'), at('scripts')] });
    await run({ suite, queue, out: at('run'), resume: true, warn: () => {} });
    expect(untimedResults(at('run'))).toEqual(await onOneThread(theStudy));
  });

  test('workers refuse a case whose file has changed, and the run ends even if they share a process id', async () => {
    const [{ suite, at }, { queue }] = [study(), await redisServer()];
    const running = run({ suite, queue, out: at('run'), warn: () => {} });
    const refused = expect(running).rejects.toThrow(/on worker .*the reference of case "c0" changed/);
    await until(() => existsSync(at('run/run.json')));
    writeBall(at('reference-0.nrrd'), [9, 9, 5], 3);
    await Promise.all([0, 1].map(() => ownWorker({ queue, editors: [at('witness.mjs')], jobs: 1 })));
    await refused;
  });

  test('a worker with other code refuses, and the run goes on with the rest', async () => {
    const [theStudy, { queue }] = [study(), await redisServer()];
    const { suite, at } = theStudy;
    copyFileSync(at('witness.mjs'), at('stale.mjs'));
    appendFileSync(at('stale.mjs'), '\nconsole.log(1);');
    await ownWorker({ queue, editors: [at('stale.mjs')], jobs: 1 });
    await ownWorker({ queue, editors: [at('witness.mjs')], jobs: 1 });
    const warnings = [];
    await run({ suite, queue, out: at('run'), warn: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringMatching(/witness has other code.*left to other workers/)]);
    expect(untimedResults(at('run'))).toEqual(await usualResults());
  });

  test('a last command to a server that has just died is given up, and no copy of the connection prints errors', async () => {
    const server = await redisServer();
    await withConnection(
      server.queue,
      () => {},
      async (connection) => {
        const copy = connection.redis.duplicate({ lazyConnect: true });
        expect(copy.listenerCount('error')).toBe(1);
        void server.process.kill('SIGKILL');
        await whileConnected(connection, () => [connection.redis.blpop('nothing', 0)]);
        expect(connection.redis.status).not.toBe('ready');
      },
    );
  });

  test('a wrong password is an error, and an idle worker ends by itself', async () => {
    const { queue } = await redisServer(['--requirepass', 'right']);
    const withPassword = (password: string) => ({
      queue: queue.replace('//', `//:${password}@`),
      editors: ['slice-only'],
    });
    await expect(worker(withPassword('wrong'))).rejects.toThrow('WRONGPASS');
    await expect(worker({ ...withPassword('right'), idle: 0.1 })).resolves.toBeUndefined();
  });
});
