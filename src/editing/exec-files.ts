// The files that a program is given. It may change, move or remove them, and even their folder.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onFile } from '../base/files.js';
import { writeRawNrrd } from '../formats/exchange.js';
import type { Image } from '../volume/image.js';
import type { SessionRequest } from './host.js';

/** The file's path, once its folder is there. */
export function withFolder(file: string): string {
  onFile(file, () => mkdirSync(dirname(file), { recursive: true, mode: 0o700 }));
  return file;
}

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  return `${stats?.size} ${stats?.ctimeNs}`;
}

/** The `image` and `images` of an `open` request. */
export interface ImagePaths {
  readonly image: string | null;
  readonly images?: readonly { readonly name: string; readonly path: string }[];
}

/**
 * Writes the images of each session. Those of the labels of one case are written once, unless the program has
 * touched them. A path never stands for two contents, so a program may cache by it.
 */
export function imageWriter(sharedFolder: string): (request: SessionRequest, sessionFolder: string) => ImagePaths {
  let shared = new WeakMap<Image, { path: string; stamp: string }>();
  let count = 0;

  return ({ image, channels, grid, isOneLabelOfMany }, sessionFolder) => {
    if (image && !(isOneLabelOfMany && shared.has(image))) {
      rmSync(sharedFolder, { recursive: true, force: true });
      shared = new WeakMap();
    }
    const written = isOneLabelOfMany ? shared : new WeakMap<Image, { path: string; stamp: string }>();
    function pathOf(each: Image, name: string): string {
      const known = written.get(each);
      if (known && known.stamp === stampOf(known.path)) return known.path;
      if (known) rmSync(known.path, { force: true });
      const path = isOneLabelOfMany ? join(sharedFolder, `${++count}-${name}`) : join(sessionFolder, name);
      writeRawNrrd(withFolder(path), each, grid);
      written.set(each, { path, stamp: stampOf(path) });
      return path;
    }
    return {
      image: image && pathOf(image, 'image.nrrd'),
      images: channels?.map((channel, i) => ({
        name: channel.name,
        path: pathOf(channel.image, `image-${i + 1}.nrrd`),
      })),
    };
  };
}
