// Behaves as MONAI Label's radiology app does, its silences included, with a toy in place of each network.
import { gunzipSync } from 'node:zlib';
import { nrrd } from '../support/volume-files.js';
import { check, spread, standIn, type Asked } from './support.js';

const LABELS = { spleen: 1, 'left kidney': 3, liver: 6, background: 0 };
const MODELS = {
  segmentation: { type: 'segmentation', labels: LABELS, dimension: 3 },
  'Histogram+GraphCut': { type: 'scribbles', labels: LABELS, dimension: 3 },
  unlabelled: { type: 'scribbles', labels: null, dimension: 3 },
  deepgrow_2d: { type: 'deepgrow', labels: ['spleen', 'liver'], dimension: 2 },
  deepgrow_3d: { type: 'deepgrow', labels: ['spleen', 'liver'], dimension: 3 },
  deepedit: { type: 'deepedit', labels: LABELS, dimension: 3 },
};

/** The format is told by the file's name alone. */
async function readUpload(file: File) {
  check(/\.nii(\.gz)?$/.test(file.name), 500, 'cannot find a suitable reader');
  const stored = Buffer.from(await file.arrayBuffer());
  const bytes = file.name.endsWith('.gz') ? gunzipSync(stored) : stored;
  const Type = { 2: Uint8Array, 4: Int16Array, 16: Float32Array }[bytes.readInt16LE(70)]!;
  const size = [42, 44, 46].map((at) => bytes.readInt16LE(at));
  const spacingMm = [80, 84, 88].map((at) => bytes.readFloatLE(at));
  const lps = (row: number, column: number) => (row < 2 ? -1 : 1) * bytes.readFloatLE(280 + 16 * row + 4 * column);
  const direction = [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => lps(row, column) / spacingMm[column]));
  const grid = { size, spacingMm, direction, originMm: [0, 1, 2].map((row) => lps(row, 3)) };
  return { grid, values: new Type(new Uint8Array(bytes.subarray(bytes.readFloatLE(108))).buffer) };
}

const formOf = ({ body, headers }: Asked) =>
  new Response(body, { headers: { 'content-type': headers['content-type']! } }).formData();

export async function monaiLabel({ hasSessions = true, models = MODELS } = {}) {
  const sessions = new Map<string, Awaited<ReturnType<typeof readUpload>>>();
  const requests: { params; scribbles? }[] = [];
  const settings = { isMirrored: false };
  let count = 0;

  function segment({ type, labels, dimension }, { grid: { size }, values }, params, scribbles) {
    const out = new Uint8Array(values.length);
    const paint = (clicks: number[][] = [], value: number) => {
      for (const [x, y, z] of clicks) {
        check(
          [x, y, z].every((at, axis) => Number.isInteger(at) && at >= 0 && at < size[axis]),
          500,
          'IndexError',
        );
        spread(out, values, size, [settings.isMirrored ? size[0] - 1 - x : x, y, z], value);
      }
    };
    if (type === 'deepedit') {
      Object.entries(labels).forEach(([name, value], place) =>
        paint(params[name], value && !params.restore_label_idx ? place + 1 : value),
      );
    } else if (type === 'deepgrow') {
      check(params.foreground && params.background && (dimension === 3 || 'slice' in params), 500, 'KeyError');
      paint(params.foreground, 1);
      paint(params.background, 0);
      if (dimension === 2)
        out.fill(0, 0, params.slice * size[0] * size[1]).fill(0, (params.slice + 1) * size[0] * size[1]);
    } else {
      const background = labels ? Object.keys(labels).length + 1 : 2;
      const inside = scribbles.values.indexOf(background + 1);
      check(inside >= 0 && scribbles.values.includes(background), 500, 'scribbles need both classes');
      values.forEach(
        (value, at) => (out[at] = Number(Math.abs(value - values[inside]) < 40 && scribbles.values[at] !== background)),
      );
    }
    return out;
  }

  async function infer(asked: Asked, name: string) {
    const form = await formOf(asked);
    const params = JSON.parse(form.get('params') as string);
    const image = form.has('file')
      ? await readUpload(form.get('file') as File)
      : sessions.get(asked.query.get('session_id')!);
    check(image, 500, 'Neither Image nor File not Session ID input is provided');
    check(name in models, 500, `There is no model '${name}' available`);
    const scribbles = form.has('label') ? await readUpload(form.get('label') as File) : undefined;
    requests.push({ params, scribbles: scribbles?.values });
    if (asked.query.get('output') !== 'image') return { json: {} };
    check(params.result_extension === '.nrrd', 500, 'the stand-in writes only NRRD');
    return { body: nrrd({ grid: image.grid, values: [...segment(models[name], image, params, scribbles)] }) };
  }

  const server = await standIn(async (asked) => {
    const [, kind, name] = asked.route.split('/').map(decodeURIComponent);
    const request = `${asked.method} ${kind}`;
    if (name === undefined) return { status: 307, headers: { location: `${asked.route}/` }, body: '' };
    if (request === 'GET info') return { json: { name: 'MONAILabel - Radiology', version: '0.8.5', models } };
    if (request === 'POST infer') return infer(asked, name);
    check(request === 'PUT session' || request === 'DELETE session', 404, 'Not Found');
    check(hasSessions, 406, 'Session Feature is Not Enabled');
    if (request === 'DELETE session') {
      check(sessions.delete(name), 404, 'Session Not Found');
      return { json: {} };
    }
    const file = (await formOf(asked)).get('files');
    check(file instanceof File, 422, 'Field required: files');
    const id = `session-${++count}`;
    sessions.set(id, await readUpload(file));
    return { json: { session_id: id } };
  });
  return { server, spec: `monailabel:${server.address}`, sessions, requests, settings };
}
