// One image on a MONAI Label server, and the label maps that a model makes of it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { z } from 'zod';
import { onFile } from '../../../base/files.js';
import { InputError } from '../../../base/input-error.js';
import { readNrrdLabels } from '../../../formats/exchange.js';
import { niftiHeader } from '../../../formats/nifti/write.js';
import { typeOf } from '../../../formats/stored-voxels.js';
import { voxelsIn, type Grid } from '../../../volume/grid.js';
import type { VoxelArray } from '../../../volume/image.js';
import type { LabelMasks } from '../../../volume/label-masks.js';
import { nonsense, wordsOf, type Call, type Reply } from '../http.js';
import type { Link } from '../link.js';
import { jsonOf } from '../replies.js';

const SESSIONS_OFF = 406;
const sessionSchema = z.object({ session_id: z.string().min(1) });

/** Runs the model with these parameters and, for scribbles, this label map. */
export type Infer = (params: object, scribbles?: VoxelArray) => Promise<LabelMasks>;

/** The server tells a file's format by its name, which says nothing of the case. */
async function niftiFile(name: string, values: VoxelArray, grid: Grid): Promise<File> {
  const bytes = Buffer.concat([
    niftiHeader(grid, typeOf(values)),
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  ]);
  return new File([await promisify(gzip)(bytes, { level: 1 })], `${name}.nii.gz`);
}

async function multipart(parts: Record<string, string | File | undefined>): Promise<Pick<Call, 'headers' | 'body'>> {
  const form = new FormData();
  for (const [name, part] of Object.entries(parts)) if (part !== undefined) form.append(name, part);
  const encoded = new Response(form);
  return { headers: Object.fromEntries(encoded.headers), body: [new Uint8Array(await encoded.arrayBuffer())] };
}

async function labelsIn(reply: Reply, grid: Grid): Promise<LabelMasks> {
  if (reply.body.toString('latin1', 0, 4) !== 'NRRD') throw nonsense(reply, `it is no NRRD file: ${wordsOf(reply)}`);
  const folder = onFile(`${tmpdir()} (TMPDIR)`, () => mkdtempSync(join(tmpdir(), 'segsim-')));
  try {
    const file = join(folder, 'answer.nrrd');
    onFile(file, () => writeFileSync(file, reply.body));
    return await readNrrdLabels(file, grid).catch((error: unknown) => {
      throw error instanceof InputError ? nonsense(reply, error.problems[0].problem) : error;
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Uploads the image to a session, which `link.giveBack` deletes. Where sessions are off, it goes with each request. */
export async function inferenceOn(link: Link, model: string, image: VoxelArray, grid: Grid): Promise<Infer> {
  const file = await niftiFile('image', image, grid);
  const idOf = (reply: Reply): string | null =>
    reply.status === SESSIONS_OFF ? null : encodeURIComponent(jsonOf(reply, sessionSchema).session_id);
  const upload = { method: 'PUT', route: '/session/', expected: [SESSIONS_OFF] } as const;
  const id = idOf(
    await link.take({ ...upload, ...(await multipart({ files: file })) }, (reply) =>
      idOf(reply) === null ? null : { method: 'DELETE', route: `/session/${idOf(reply)}`, expected: [404] },
    ),
  );
  const route = `/infer/${encodeURIComponent(model)}?${id === null ? '' : `session_id=${id}&`}output=image`;

  return async (params, scribbles) => {
    const form = await multipart({
      params: JSON.stringify({ ...params, result_extension: '.nrrd', result_dtype: 'uint16', result_compress: true }),
      file: id === null ? file : undefined,
      label: scribbles && (await niftiFile('scribbles', scribbles, grid)),
    });
    return labelsIn(await link.askToEdit({ method: 'POST', route, ...form, mostBytes: 8 * voxelsIn(grid.size) }), grid);
  };
}
