import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addressOf, isExposed } from '../../src/editing/servers/address.js';
import { packArray, unpackArray } from '../../src/editing/servers/nninteractive/array.js';
import { emptyMask, voxelCount } from '../../src/volume/mask.js';
import { patched } from '../../src/editing/servers/nninteractive/patch.js';
import { hasShared, SHARED } from '../support/needs.js';
import { nnInteractive, readArray, writeArray } from './nninteractive-stand-in.js';
import { monaiLabel } from './monailabel-stand-in.js';
import { opened } from './support.js';

test.each([
  ['localhost:1527', 'http://localhost:1527', false],
  ['HTTP://127.0.0.1:8000/', 'http://127.0.0.1:8000', false],
  ['http://[::1]:8000', 'http://[::1]:8000', false],
  ['https://gpu.example.org/monai/', 'https://gpu.example.org/monai', false],
  ['http://gpu.example.org:1527', 'http://gpu.example.org:1527', true],
  ['http://127.0.0.1.example.org', 'http://127.0.0.1.example.org', true],
])('the address %s is %s, and exposed: %s', (text, address, exposed) => {
  expect([addressOf(text), isExposed(address)]).toEqual([address, exposed]);
});

test.each(['http://me:s3cret@localhost:1', 'me:s3cret@localhost:1', 'http://localhost:1/?key=s3cret'])(
  'the address %s is refused without its secret',
  (text) => {
    expect(() => addressOf(text)).toThrow(/^(?!.*s3cret).*SEGSIM_TOKEN/);
  },
);

test.each(['', 'ftp://localhost', 'localhost:port'])('"%s" is no address', (text) => {
  expect(() => addressOf(text)).toThrow('is not the address of a server');
});

test('arrays agree with those of the stand-in, in both directions', () => {
  const runs = fc.array(fc.tuple(fc.integer({ min: 0, max: 2 }), fc.integer({ min: 1, max: 600 })), { minLength: 1 });
  fc.assert(
    fc.property(runs, (pairs) => {
      const values = Uint8Array.from(pairs.flatMap(([value, count]) => Array(count).fill(value)));
      const shape = [1, 1, values.length];
      expect(Buffer.compare(unpackArray(writeArray(values, shape), shape), values)).toBe(0);
      const wide = Int16Array.from(values, (value) => -300 * value);
      const read = readArray(Buffer.concat(packArray(wide, shape)));
      expect([read.shape, read.values.join()]).toEqual([shape, wide.join()]);
    }),
    { seed: 1527, numRuns: 30 },
  );
});

test('an array that is cut anywhere is an error, never other voxels', () => {
  const packed = writeArray(new Uint8Array(600).fill(1, 100, 520), [2, 3, 100]);
  for (let length = 0; length < packed.length; length++)
    expect(() => unpackArray(packed.subarray(0, length), [2, 3, 100])).toThrow();
});

describe.skipIf(!hasShared())('the recorded exchanges', () => {
  const recorded = (name: string) => readFileSync(join(SHARED, 'servers', name));

  test('all seven arrays decode to their hashes', () => {
    const hashes = Object.entries(JSON.parse(recorded('nninteractive/arrays/sha256-of-voxels.json').toString()));
    expect(hashes).toHaveLength(7);
    for (const [name, hash] of hashes) {
      const packed = recorded(`nninteractive/arrays/${name}`);
      const shape = [0, 1, 2].map((axis) => Number(packed.readBigInt64LE(8 + packed[7] + 8 * axis)));
      expect(createHash('sha256').update(unpackArray(packed, shape)).digest('hex'), name).toBe(hash);
    }
  });

  test('every reply is a patch, and every array that the server took is packed the same again', () => {
    const log = recorded('nninteractive/log.jsonl')
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const predictions = log.filter(({ replyMeta }) => replyMeta?.bbox);
    expect(predictions).toHaveLength(8);
    for (const { n, route, meta, replyMeta } of predictions) {
      const file = (kind: string) =>
        recorded(`nninteractive/${String(n).padStart(2, '0')}-${route.slice(1)}.${kind}.bin`);
      const reply = {
        asked: route,
        status: 200,
        headers: { 'x-meta': JSON.stringify(replyMeta) },
        body: file('reply'),
      };
      const set = unpackArray(reply.body, replyMeta.shape).filter(Boolean).length;
      expect(set).toBeGreaterThan(0);
      expect(voxelCount(patched(emptyMask([127, 136, 33]), reply))).toBe(set);
      if (!meta.interaction_bbox) continue;
      const shape = meta.interaction_bbox.map(([first, end]) => end - first);
      expect(Buffer.concat(packArray(unpackArray(file('request'), shape), shape))).toEqual(file('request'));
    }
  });

  test('the real servers’ descriptions of themselves are understood', async () => {
    const nn = await nnInteractive({
      capabilities: JSON.parse(recorded('nninteractive/capabilities.json').toString()),
    });
    expect((await opened(nn.spec)).session.info).toMatchObject({
      version: '2.5.0',
      accepts: ['click', 'scribble', 'box', 'lasso'],
    });
    const { spec } = await monaiLabel(JSON.parse(recorded('monailabel-info.json').toString()));
    const infoOf = async (options) => (await opened(spec, { options })).session.info;
    expect(await infoOf({ label: 'liver' })).toMatchObject({
      options: { model: 'deepedit' },
      accepts: ['click'],
      labels: true,
    });
    expect(await infoOf({ model: 'GMM+GraphCut' })).toMatchObject({ accepts: ['scribble'], takesMask: false });
  });
});
