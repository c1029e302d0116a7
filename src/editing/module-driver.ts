// Speaks to a JS or TS module in a child process. Images travel as files of bare voxels.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onFile } from '../base/files.js';
import { packageFile } from '../base/package.js';
import type { Image } from '../volume/image.js';
import { mapLabels } from '../volume/label-masks.js';
import { ANSWERS, type Answer, type Driver, type DriverEdit } from './driver.js';
import type { EditorInfo, SessionRequest, Timeouts } from './host.js';
import type { Log } from './log.js';
import { Program, type Message } from './program.js';
import { received, toSend, type SentMasks } from './sent-masks.js';

export interface ImageFile {
  readonly path: string;
  readonly arrayType: Image['data'][typeof Symbol.toStringTag];
}

interface ImageFiles {
  readonly image: ImageFile | null;
  readonly channels?: readonly { readonly name: string; readonly file: ImageFile }[];
}

type Sent<Request> = Omit<Request, 'masks'> & { readonly masks: SentMasks };

/** The `masks` of an `edit` and of its answer are only those that the other side does not hold yet. */
export type ModuleRequest =
  | { type: 'hello' }
  | ({ type: 'open'; session: number } & ImageFiles & Sent<Omit<SessionRequest, keyof ImageFiles>>)
  | ({ type: 'edit'; session: number } & Sent<DriverEdit>)
  | { type: 'start' | 'close'; session: number };

export function moduleDriver(path: string, timeouts: Timeouts, log: Log): Driver {
  const command = [process.execPath, packageFile('dist/src/editing/module-child.js'), path];
  const program = new Program({ role: 'the editor', command, answers: ANSWERS, channel: 'ipc' }, log);
  const folder = join(program.folder, 'images');
  let written = new WeakMap<Image, ImageFile>();
  let [files, sessions] = [0, 0];

  function imageFile(image: Image): ImageFile {
    const known = written.get(image);
    if (known) return known;
    const file = { path: join(folder, `${++files}.raw`), arrayType: image.data[Symbol.toStringTag] };
    onFile(file.path, () => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file.path, image.data);
    });
    written.set(image, file);
    return file;
  }

  /** The trials of one case follow each other, and share the files. */
  function imageFiles({ image, channels }: SessionRequest): ImageFiles {
    if (image && !written.has(image)) {
      rmSync(folder, { recursive: true, force: true });
      written = new WeakMap();
    }
    return {
      image: image && imageFile(image),
      channels: channels?.map((channel) => ({ name: channel.name, file: imageFile(channel.image) })),
    };
  }

  return {
    hello: async () => (await program.ask({ type: 'hello' }, timeouts.openMs)).info as EditorInfo,
    async open(request) {
      const session = ++sessions;
      await program.ask(
        { type: 'open', session, ...request, masks: toSend(request.masks), ...imageFiles(request) },
        timeouts.openMs,
      );
      let held = request.masks;

      function answerOf({ type, masks }: Message): Answer {
        if (type === 'refused') return type;
        const changed = received(masks as SentMasks);
        const answer = new Map([...held, ...changed]);
        held = mapLabels(held, (mask, label) => changed.get(label) ?? mask);
        return answer;
      }

      return {
        start: async () => answerOf(await program.ask({ type: 'start', session }, timeouts.openMs)),
        async edit(edit) {
          const masks = new Map([...edit.masks].filter(([label, mask]) => mask !== held.get(label)));
          held = edit.masks;
          return answerOf(await program.ask({ type: 'edit', session, ...edit, masks: toSend(masks) }, timeouts.editMs));
        },
        close: async () => void (await program.ask({ type: 'close', session }, timeouts.editMs)),
      };
    },
    stop: () => program.stop(),
  };
}
