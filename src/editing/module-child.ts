// The script of the process in which an editor's module runs. Its one argument is the module's path.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { lazy } from '../base/collections.js';
import { packageFile } from '../base/package.js';
import { loadUserModule } from '../base/user-module.js';
import type { VoxelArray } from '../volume/image.js';
import { mapLabels, type LabelMasks } from '../volume/label-masks.js';
import { emptyMask, sameMask } from '../volume/mask.js';
import { infoOf, type Answer, type DriverSession } from './driver.js';
import type { ImageFile, ModuleRequest } from './module-driver.js';
import { ProgramFailure, type Message } from './program.js';
import { received, toSend } from './sent-masks.js';
import { serve } from './serve.js';
import { openSession, type AnyEditor } from './session.js';

async function loadEditor(path: string): Promise<AnyEditor> {
  const isBuiltIn = path.startsWith(packageFile('dist/editors/'));
  const exported = isBuiltIn ? (await import(pathToFileURL(path).href)).default : await loadUserModule(path);
  if (typeof exported?.open === 'function') return exported;
  throw new ProgramFailure(`the default export of ${path} must be an object with name, accepts and open()`);
}

function readImage({ path, arrayType }: ImageFile): VoxelArray {
  const bytes = readFileSync(path);
  // A small file is read into a shared pool, and editors may take `image.buffer` to be the image alone.
  const { buffer } = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  return new (globalThis[arrayType] as new (buffer: ArrayBufferLike) => VoxelArray)(buffer);
}

interface OpenSession {
  readonly session: Required<DriverSession>;
  /** The masks that both processes hold. */
  held: LabelMasks;
}

let editor: AnyEditor;
const sessions = new Map<number, OpenSession>();
/** Sessions that are open together share their images. */
const images = new Map<string, () => VoxelArray>();

function imageOf(file: ImageFile): () => VoxelArray {
  const image = images.get(file.path) ?? lazy(() => readImage(file));
  images.set(file.path, image);
  return image;
}

/** Sends only the masks that differ from those that the editor was given. */
function reply(open: OpenSession, answer: Answer): Message {
  if (answer === 'refused') return { type: answer };
  const { held } = open;
  open.held = mapLabels(held, (before, label) => {
    const after = answer.get(label) ?? emptyMask(before.size);
    return sameMask(before, after) ? before : after;
  });
  const masks = [...new Map([...answer, ...open.held])].filter(([label, mask]) => mask !== held.get(label));
  return { type: 'done', masks: toSend(new Map(masks)) };
}

serve<ModuleRequest>(async (request) => {
  if (request.type === 'hello') {
    editor = await loadEditor(process.argv[2]);
    return { type: 'hello', info: { ...infoOf(editor), sessions: true } };
  }
  if (request.type === 'open') {
    const image = request.image && imageOf(request.image);
    const channels = request.channels?.map(({ name, file }) => ({ name, image: imageOf(file) }));
    const masks = received(request.masks);
    const session = await openSession(editor, { ...request, masks, image, channels });
    sessions.set(request.session, { session, held: masks });
    return { type: 'ready' };
  }
  const open = sessions.get(request.session) as OpenSession;
  switch (request.type) {
    case 'start':
      return reply(open, await open.session.start());
    case 'edit':
      open.held = new Map([...open.held, ...received(request.masks)]);
      return reply(open, await open.session.edit({ ...request, masks: open.held }));
    case 'close':
      sessions.delete(request.session);
      if (sessions.size === 0) images.clear();
      await open.session.close();
      return { type: 'closed' };
  }
});
