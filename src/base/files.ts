import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './input-error.js';

const SYSTEM_CAUSES: Record<string, { problem: string; remedy: string } | undefined> = {
  ENOENT: { problem: 'there is no such file or folder', remedy: 'Check the path.' },
  ENOTDIR: { problem: 'this path, or a part of it, is a file where a folder is needed', remedy: 'Check the path.' },
  EEXIST: { problem: 'a file stands where a folder is needed', remedy: 'Choose another path.' },
  EISDIR: { problem: 'this is a folder, not a file', remedy: 'Name a file.' },
  ENAMETOOLONG: { problem: 'the name is too long', remedy: 'Check the path.' },
  ELOOP: { problem: 'its symbolic links form a loop', remedy: 'Check the path.' },
  EACCES: { problem: 'permission is denied', remedy: 'Check the rights to this path.' },
  EPERM: { problem: 'permission is denied', remedy: 'Check the rights to this path.' },
  EROFS: { problem: 'the file system is read-only', remedy: 'Choose another path.' },
  ENOSPC: { problem: 'the disk is full', remedy: 'Free some space, then try again; a run continues with --resume.' },
  EFBIG: {
    problem: 'the file would be larger than the system allows',
    remedy: 'Raise the limit; a run continues with --resume.',
  },
  EDQUOT: { problem: 'the disk quota is used up', remedy: 'Free some space; a run continues with --resume.' },
};

/** An InputError for a failure of the file system that the user can mend; any other error as it is. */
export function explainFileError(error: unknown, file?: string): unknown {
  const { code = '', path } = (error ?? {}) as NodeJS.ErrnoException;
  const cause = SYSTEM_CAUSES[code];
  return cause ? new InputError({ file: file ?? path, ...cause }) : error;
}

/** Runs a file operation, and names `file` in whatever the file system objects to. */
export function onFile<Result>(file: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    throw explainFileError(error, file);
  }
}

/** A UTF-8 file's text without its byte-order mark. A file over the limit is refused unread. */
export function readText(file: string, limitMb: number): string {
  return onFile(file, () => {
    if (statSync(file).size > limitMb * 2 ** 20) {
      const problem = `the file is larger than the limit of ${limitMb} MB`;
      throw new InputError({ file, problem, remedy: 'Check that it is the right file, or split it.' });
    }
    const bytes = readFileSync(file);
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      throw new InputError({ file, problem: 'the file is not UTF-8 text', remedy: 'Save it again as UTF-8.' });
    }
  });
}

/** Makes a folder and its parents. Node's recursive mkdir never returns where a parent admits no entries, as /proc. */
export function makeFolder(folder: string): void {
  if (!existsSync(folder) && dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** Writes a file so that it appears whole or not at all, making its folder where needed. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  onFile(file, () => {
    makeFolder(dirname(file));
    const data =
      typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
    writeFileAtomic.sync(file, data);
  });
}

/** The ending of a JavaScript or TypeScript module. */
export const MODULE_ENDING = /\.[cm]?[jt]s$/i;

export const isModulePath = (path: string): boolean => MODULE_ENDING.test(path);
