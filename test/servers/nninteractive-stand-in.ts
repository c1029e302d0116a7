// Refuses what the official server refuses. Its arrays are read and written by code that segsim does not share.
import { check, Refusal, spread, standIn, type Answer, type Asked } from './support.js';

const TYPES = { uint8: Uint8Array, int16: Int16Array, float32: Float32Array };
const product = (shape: number[]) => shape.reduce((a, b) => a * b, 1);

export function readArray(body: Buffer) {
  check(body.toString('latin1', 0, 6) === 'NNIA\x01\x01', 400, 'bad magic');
  const start = 8 + body[7];
  const Type = TYPES[body.toString('latin1', 8, start)];
  const shape = Array.from({ length: body[6] }, (_, axis) => Number(body.readBigInt64LE(start + 8 * axis)));
  const rest = body.subarray(start + 8 * shape.length);
  const [chunk, byteCount] = [rest.subarray(20), product(shape) * Type.BYTES_PER_ELEMENT];
  const lengths = [
    rest.readUInt32LE(0),
    rest.readBigUInt64LE(4),
    rest.readBigUInt64LE(12),
    chunk.readInt32LE(4),
    chunk.readInt32LE(12),
  ];
  check(
    String(lengths) === String([1, byteCount, chunk.length, byteCount, chunk.length]),
    400,
    'payload size mismatch',
  );
  check(
    chunk[2] & 2 && chunk.readInt32LE(8) <= byteCount && chunk.length === 16 + byteCount,
    400,
    'not a stored chunk',
  );
  return { shape, values: new Type(new Uint8Array(chunk.subarray(16)).buffer) };
}

const int32s = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const int64s = (...values: number[]) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);

/** Blocks of 256 bytes, each a run of one byte or else a zstd frame with one raw block. */
export function writeArray(values: Uint8Array, shape: number[]) {
  const streams = Array.from({ length: Math.ceil(values.length / 256) }, (_, index) => {
    const block = values.subarray(256 * index, 256 * index + 256);
    if (block.every((value) => value === block[0]))
      return Buffer.concat([int32s(-block[0]), Buffer.alloc(block[0] ? 1 : 0, 1)]);
    const frame = Buffer.concat([
      int32s(0xfd2fb528),
      Buffer.of(0xa0),
      int32s(block.length),
      int32s(8 * block.length + 1).subarray(0, 3),
      block,
    ]);
    return Buffer.concat([int32s(frame.length), frame]);
  });
  let end = 32 + 4 * streams.length;
  const starts = streams.map(({ length }) => (end += length) - length);
  const chunk = Buffer.concat([
    Buffer.of(5, 1, 0x95, 1),
    int32s(values.length, 256, end),
    Buffer.alloc(16),
    int32s(...starts),
    ...streams,
  ]);
  return Buffer.concat([
    Buffer.from('NNIA\x01\x01\x03\x05uint8', 'latin1'),
    int64s(...shape),
    int32s(1),
    int64s(values.length, chunk.length),
    chunk,
  ]);
}

function* pointsIn([zs, ys, xs]: number[][]) {
  for (let z = zs[0]; z < zs[1]; z++)
    for (let y = ys[0]; y < ys[1]; y++) for (let x = xs[0]; x < xs[1]; x++) yield [x, y, z];
}

export async function nnInteractive({
  key = '',
  sessions = 3,
  livenessSeconds = 60,
  supported = {},
  capabilities = {},
} = {}) {
  const interactions = { scribble: true, lasso: true, points: true, bbox2d: true, bbox3d: false, ...supported };
  const leases = new Map<
    string,
    { seenMs: number; shape?; image?; target?: Uint8Array; before?: Uint8Array; prompts }
  >();
  const settings = { isMirrored: false };
  let claims = 0;

  function patch({ shape, target }, bbox: number[][] | null): Answer {
    const headers = { 'X-Meta': JSON.stringify({ ran_prediction: bbox !== null, bbox }) };
    if (!bbox) return { headers, body: '' };
    const values = Uint8Array.from(pointsIn(bbox), ([x, y, z]) => target[x + shape[2] * (y + shape[1] * z)]);
    return {
      headers,
      body: writeArray(
        values,
        bbox.map(([first, end]) => end - first),
      ),
    };
  }

  function predict(lease, route: string, fields, body: Buffer): Answer {
    const { shape, image, target } = lease;
    const kind = route.split('_')[1];
    check(typeof fields.include_interaction === 'boolean', 500, 'KeyError: include_interaction');
    const bbox = fields.bbox_coords ?? fields.interaction_bbox ?? fields.coordinates.map((at) => [at, at + 1]);
    const lengths = bbox.map(([first, end]) => end - first);
    check(
      bbox.every(([first, end], axis) => Number.isInteger(first) && first >= 0 && first < end && end <= shape[axis]),
      400,
      'exceeds original image bounds',
    );
    check(
      interactions[{ point: 'points', bbox: lengths.includes(1) ? 'bbox2d' : 'bbox3d' }[kind] ?? kind],
      400,
      'not supported by the loaded model checkpoint',
    );
    const drawn = fields.interaction_bbox && readArray(body);
    check(!drawn || String(drawn.shape) === String(lengths), 400, 'image shape must match interaction_bbox size');
    const points = [...pointsIn(bbox)].filter((_, at) => !drawn || drawn.values[at]);
    lease.before = target.slice();
    lease.prompts.push({ kind, isPositive: fields.include_interaction, points });
    if (fields.run_prediction === false) return patch(lease, null);
    const [x, y, z] =
      points[(points.length >> 1) + (kind === 'bbox' && lengths[1] % 2 === 0 ? lengths[2] >> 1 : 0)] ?? points[0];
    const centre = [settings.isMirrored ? shape[2] - 1 - x : x, y, z];
    spread(target, image, shape.toReversed(), centre, Number(fields.include_interaction));
    return patch(
      lease,
      centre.toReversed().map((at, axis) => [Math.max(at - 4, 0), Math.min(at + 5, shape[axis])]),
    );
  }

  function inSession(lease, { route, headers, body }: Asked): Answer {
    const takesArray = /image|initial_seg|scribble|lasso/.test(route);
    const takesJson = /target_buffer|point|bbox/.test(route);
    check(!takesJson || headers['content-type'] === 'application/json', 422, 'Input should be a valid dictionary');
    const fields = takesArray ? JSON.parse(String(headers['x-meta'])) : takesJson ? JSON.parse(body.toString()) : {};
    if (route === '/heartbeat') return { json: { remaining_seconds: 600 } };
    if (route === '/set_image') {
      const { shape, values } = readArray(body);
      check(shape.length === 4 && shape[0] === 1, 400, 'expected a 4d image as input');
      Object.assign(lease, { shape: shape.slice(1), image: values, target: undefined });
      return { json: { original_image_shape: shape } };
    }
    if (route === '/set_target_buffer') {
      check(String(fields.shape) === String(lease.shape) && fields.dtype === 'uint8', 400, 'bad target buffer');
      lease.target = new Uint8Array(product(fields.shape));
      return { json: {} };
    }
    check(lease.target, 500, 'no image or no target buffer');
    if (route === '/reset_interactions') {
      Object.assign(lease, { target: lease.target.fill(0), before: undefined, prompts: [] });
      return { json: {} };
    }
    if (route === '/add_initial_seg_interaction') {
      const { shape, values } = readArray(body);
      check(capabilities.supports_initial_label !== false, 400, 'initial_label is not supported');
      check(String(shape) === String(lease.shape), 400, 'Given initial seg must match input image shape');
      Object.assign(lease, { before: lease.target, target: values, prompts: [] });
      return patch(lease, null);
    }
    if (route === '/undo') {
      check(capabilities.supports_undo !== false, 404, 'Not Found');
      if (!lease.before) return patch(lease, null);
      Object.assign(lease, { target: lease.before, before: undefined, prompts: lease.prompts.slice(0, -1) });
      return patch(
        lease,
        lease.shape.map((length) => [0, length]),
      );
    }
    check(/^\/add_(point|bbox|scribble|lasso)_interaction$/.test(route), 404, 'Not Found');
    return predict(lease, route, fields, body);
  }

  const server = await standIn((asked) => {
    const { method, route, headers } = asked;
    check(method === (route === '/healthz' || route === '/capabilities' ? 'GET' : 'POST'), 405, 'Method Not Allowed');
    if (route === '/healthz') return { json: { ok: true } };
    check(!key || headers.authorization === `Bearer ${key}`, 401, 'Invalid bearer token');
    if (route === '/capabilities') {
      const usual = { supports_initial_label: true, supports_undo: true, inference_session_version: '2.5.0' };
      return { json: { supported_interactions: interactions, ...usual, ...capabilities } };
    }
    for (const [token, { seenMs }] of leases) if (Date.now() - seenMs > 1000 * livenessSeconds) leases.delete(token);
    if (route === '/claim') {
      if (leases.size >= sessions)
        throw new Refusal(503, `server is at capacity (${sessions} sessions)`, { 'Retry-After': '0' });
      leases.set(`lease${++claims}`, { seenMs: Date.now(), prompts: [] });
      return { json: { lease_token: `lease${claims}`, liveness_timeout_seconds: livenessSeconds } };
    }
    const token = String(headers['x-lease-token']);
    if (route === '/release') return { json: { released: leases.delete(token) || true } };
    check(leases.has(token), 410, 'lease expired or unknown');
    return inSession(Object.assign(leases.get(token)!, { seenMs: Date.now() }), asked);
  });
  return { server, spec: `nninteractive:${server.address}`, leases, settings, held: () => [...leases.values()][0] };
}
