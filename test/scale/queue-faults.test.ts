import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { queueOf } from '../../src/queue/messages.js';
import { upgradedJob } from '../../src/queue/stored/upgrade.js';
import { run } from '../../src/workflows/run.js';
import { worker } from '../../src/workflows/worker.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { hasProgram } from '../support/needs.js';
import { until } from '../support/processes.js';
import { expectToFit } from '../support/schemas.js';
import { segsimInBackground, study, untimedResults } from '../support/study.js';
import { clientOf, freePort, ownWorker, queueOfEditor, redisServer, usualResults } from './support.js';

const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`../fixtures/queue-format-1/${name}`, import.meta.url), 'utf8'));
const KEYS = `bull:${queueOf('witness')}`;

test('a job of a later format, or a damaged one, is refused by name', () => {
  const { job } = fixture('job.json');
  expect(() => upgradedJob({ ...job, format: 99 })).toThrow(/cannot read a job.*its format.*same version/);
  expect(() => upgradedJob({ ...job, theCase: null })).toThrow('its theCase');
});

describe.skipIf(!hasProgram('redis-server'))('a real server', () => {
  /** A run whose eight jobs wait on the server. */
  async function waitingRun(queue: string, admin = queue) {
    const [theStudy, warnings, ending] = [study(), [], new AbortController()];
    const options = { suite: theStudy.suite, queue, out: theStudy.at('run'), resume: true };
    const running = run({ ...options, signal: ending.signal, warn: (message) => warnings.push(message) });
    running.catch(() => {});
    onTestFinished(() => ending.abort());
    const redis = clientOf(admin);
    await until(async () => (await redis.llen(`${KEYS}:wait`)) === 8);
    const serve = (more = {}) => ownWorker({ queue, editors: [theStudy.at('witness.mjs')], jobs: 1, ...more });
    const expectUsual = async () => (await running, expect(untimedResults(options.out)).toEqual(await usualResults()));
    return {
      ...theStudy,
      redis,
      running,
      warnings,
      serve,
      expectUsual,
      ids: await redis.lrange(`${KEYS}:wait`, 0, -1),
    };
  }

  test('a step that blocks its worker for longer than a lock lasts is done once', async () => {
    const [{ queue }, { cwd, at, opened }] = [
      await redisServer(),
      study({ users: ['slow.mjs'], seeds: [1], steps: 1 }),
    ];
    writeFileSync(
      at('slow.mjs'),
      `let ms = 13_000;
      export default { rateError() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); ms = 0; return 1; } };`,
    );
    const flags = ['--queue', queue, '--editor', 'witness.mjs', '--allow', 'slow.mjs', '--jobs', '1', '--json'];
    const serving = segsimInBackground(['worker', ...flags], cwd);
    await run({ suite: at('suite.yaml'), queue, out: at('run'), warn: () => {} });
    expect(opened().map(({ name }) => name)).toEqual(['c0', 'c1', 'c2', 'c3']);
    expect(await serving.kill('SIGTERM')).toBe(130);
    const done = JSON.parse(/\{.*\}/s.exec(serving.output())[0]);
    expect(done).toEqual({ editors: ['witness'], trials: 4, failures: 0 });
    expectToFit('worker.result', done);
  });

  test('jobs whose data, answer or list the server has evicted are sent again', async () => {
    const { queue } = await redisServer();
    const { redis, ids, serve, expectUsual, warnings } = await waitingRun(queue);
    await redis
      .multi()
      .del(ids.slice(0, 3).map((id) => `${KEYS}:${id}`))
      // The first had been answered, the second was in a dead worker's hand, and the fourth has lost only its list.
      .lrem(`${KEYS}:wait`, 0, ids[0])
      .zadd(`${KEYS}:completed`, Date.now(), ids[0])
      .lrem(`${KEYS}:wait`, 0, ids[1])
      .lpush(`${KEYS}:active`, ids[1])
      .lrem(`${KEYS}:wait`, 0, ids[3])
      .exec();
    await serve();
    await expectUsual();
    expect(warnings).toContainEqual(expect.stringContaining('has lost jobs'));
  });

  test('a resumed run does the trials whose answers were evicted meanwhile', async () => {
    const [{ queue }, { cwd, at, suite }] = [await redisServer(), study()];
    const [redis, first] = [clientOf(queue), segsimInBackground(['run', suite, '--queue', queue, '--out', 'run'], cwd)];
    await until(async () => (await redis.llen(`${KEYS}:wait`)) === 8);
    await first.kill('SIGKILL');
    await ownWorker({ queue, editors: [at('witness.mjs')], jobs: 1 });
    await until(async () => (await redis.zcard(`${KEYS}:completed`)) === 8);
    await redis.del((await redis.zrange(`${KEYS}:completed`, 0, 2)).map((id) => `${KEYS}:${id}`));
    await run({ suite, queue, out: at('run'), resume: true, warn: () => {} });
    expect(untimedResults(at('run'))).toEqual(await usualResults());
  });

  test('a server that keeps evicting ends the run with its cause', async () => {
    const { redis, running } = await waitingRun((await redisServer()).queue);
    const evicting = setInterval(() => redis.flushall(), 50);
    await expect(running.finally(() => clearInterval(evicting))).rejects.toThrow(/loses jobs again.*noeviction/);
  });

  test('memory that fills up ends the run, is reported by a worker that serves, and keeps another from starting', async () => {
    const { queue } = await redisServer();
    const { redis, running, serve, hold, release, opened, cwd } = await waitingRun(queue);
    const warnings = [];
    hold();
    await serve({ warn: (message) => warnings.push(message) });
    await until(() => opened().length === 5);
    await redis.config('SET', 'maxmemory', '1');
    await expect(running).rejects.toThrow(/has no memory left.*maxmemory/);
    release();
    await until(() => warnings.some((message) => message.includes('has no memory left')));
    // Without `--idle`, a worker that wrongly starts would block the test for ever.
    const refusal = segsim(['worker', '--queue', queue, '--editor', 'slice-only', '--idle', '1'], { cwd });
    expectRefusal(refusal, 'has no memory left');
    expect(refusal.stderr).not.toContain('Ready');
  });

  async function expectBothRefuse(queue: string, cause: RegExp) {
    const { suite, at } = study();
    await expect(run({ suite, queue, out: at('run') })).rejects.toThrow(cause);
    await expect(worker({ queue, editors: ['slice-only'] })).rejects.toThrow(cause);
    expect(existsSync(at('run'))).toBe(false);
  }

  test('a cluster is refused at once', async () => {
    const { queue } = await redisServer(['--cluster-enabled', 'yes', '--cluster-port', String(await freePort())]);
    await expectBothRefuse(queue, /is part of a cluster.*single server/);
    const redis = clientOf(queue);
    await redis.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16383);
    await until(async () => (await redis.cluster('INFO')).includes('cluster_state:ok'));
    await expectBothRefuse(queue, /is part of a cluster \(CROSSSLOT/);
  });

  test('a replica is refused at once', async () => {
    const { queue } = await redisServer(['--replicaof', '127.0.0.1', String(await freePort())]);
    await expectBothRefuse(queue, /read-only replica/);
  });

  test('a server that says that it is Redis 4 is refused at once', async () => {
    const { port } = new URL((await redisServer()).queue);
    const relay = createServer((client) => {
      const server = connect(Number(port), '127.0.0.1').on('error', () => {});
      client.on('error', () => {}).pipe(server);
      server.on('data', (bytes) => client.write(bytes.toString().replace(/redis_version:\d/, 'redis_version:4')));
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    await expectBothRefuse(`redis://127.0.0.1:${(relay.address() as AddressInfo).port}`, /Redis 4\..*too old.*Redis 5/);
  });

  test('the rights that the docs list are enough, without CLIENT LIST, and fewer are refused at once', async () => {
    const { queue } = await redisServer();
    const [, rights] = /ACL SETUSER segsim on >PASSWORD (.*)/.exec(readFileSync('docs/scale.md', 'utf8'));
    await clientOf(queue).call('ACL', 'SETUSER', 'segsim', 'on', '>secret', ...rights.split(' '));
    const limited = queue.replace('//', '//segsim:secret@');
    await expect(clientOf(limited).client('LIST')).rejects.toThrow('NOPERM');
    const { warnings, serve, expectUsual } = await waitingRun(limited, queue);
    await until(() => warnings.some((message) => message.includes('no worker has')));
    await serve();
    await expectUsual();
    await clientOf(queue).call('ACL', 'SETUSER', 'segsim', '-info');
    await worker({ queue: limited, editors: ['slice-only'], idle: 0.1 });
    await clientOf(queue).call('ACL', 'SETUSER', 'segsim', '-@scripting');
    await expectBothRefuse(limited, /does not allow this user.*eval/);
  });

  test('a job of format 1 gets the steps that the released worker gave', async () => {
    const [{ queue }, { at }, { job, measures }] = [await redisServer(), study(), fixture('job.json')];
    copyFileSync(new URL('../fixtures/queue-format-1/editor.mjs', import.meta.url), at('editor.mjs'));
    const added = await queueOfEditor(queue, 'pencil').add('trial', job);
    await ownWorker({ queue, editors: [at('editor.mjs')], jobs: 1 });
    await until(() => added.isCompleted());
    const { returnvalue } = await queueOfEditor(queue, 'pencil').getJob(added.id);
    expect(returnvalue.problems).toBeUndefined();
    const { steps } = JSON.parse(gunzipSync(Buffer.from(returnvalue.record, 'base64')).toString());
    expect(steps.map((step) => step.measures)).toEqual(measures);
  });
});
