// Files of one case find each other by a key, such as the name that they share.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { groupBy, lazy } from '../../base/collections.js';
import { onFile } from '../../base/files.js';
import { InputError, type Warn } from '../../base/input-error.js';
import { formatOf, namesVolume, volumeStem } from '../../formats/endings.js';
import { imageFields } from '../channels.js';
import type { Problems } from '../problems.js';
import type { FileSource } from '../source.js';

export interface KeyedFile {
  readonly key: string;
  readonly path: string;
}

export interface FoundFiles {
  /** The folder or pattern that was searched. */
  readonly where: string;
  readonly files: readonly KeyedFile[];
}

export interface Partners extends FoundFiles {
  readonly role: 'image' | 'initial';
  /** For one of several images, its name. */
  readonly channel?: string;
  /** What messages call such a file. */
  readonly noun: string;
}

const collator = lazy(() => new Intl.Collator('en', { numeric: true }));

export const naturalOrder = (a: string, b: string): number => collator().compare(a, b);

/** A path as typed, made absolute. Windows' backslashes and macOS's way to store accents find the file too. */
export function resolvePath(baseDir: string, typed: string): string {
  const slashed = typed.replaceAll('\\', '/');
  const spellings = [typed, slashed, slashed.normalize('NFC'), slashed.normalize('NFD')].map((path) =>
    resolve(baseDir, path),
  );
  return spellings.find((path) => existsSync(path)) ?? spellings[0];
}

/** A name for a case that has none: its reference's, after the folder's that often tells cases apart. */
export const nameAfter = (reference: string): string =>
  `${basename(dirname(reference))}/${volumeStem(basename(reference)) ?? basename(reference)}`;

/** Formats that often lie beside a case's NIfTI, NRRD or MetaImage file, as the original that it was made from. */
const isOriginal = (path: string): boolean => ['pair', 'mgh', 'tiff', 'minc', 'gipl'].includes(formatOf(path) ?? '');

/** The volumes in a folder, by their names without the ending. Hidden files, such as macOS's `._x`, are left out. */
export function volumesIn(folder: string): KeyedFile[] {
  const files = onFile(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.') && namesVolume(name))
    .map((name) => ({ key: (volumeStem(name) ?? name).normalize(), path: join(folder, name) }));
  const converted = new Set(files.flatMap(({ key, path }) => (isOriginal(path) ? [] : key)));
  return files.filter(({ key, path }) => !isOriginal(path) || !converted.has(key));
}

const OTHER_IMAGES = /\.(jpe?g|bmp|vt[ik]|np[yz]|h5)$/i;

/** Names what `volumesIn` passes over and yet may be a case: folders, and images in other formats. */
export function warnOfSkipped({ where: folder, files }: FoundFiles, warn: Warn): void {
  const keys = new Set(files.map(({ key }) => key));
  const skipped = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || OTHER_IMAGES.test(entry.name)))
    .filter(({ name }) => !keys.has(name.replace(OTHER_IMAGES, '').normalize()))
    .map(({ name }) => name);
  const names = [...skipped.slice(0, 5), ...(skipped.length > 5 ? ['…'] : [])].join(', ');
  if (skipped.length > 0) warn(`${folder}: folders and files in other formats are left out: ${names}.`);
}

/** A case for each reference that has all its partners. Every other file is a problem, unless those are skipped. */
export function pairUp(
  references: FoundFiles,
  partners: readonly Partners[],
  problems: Problems,
  remedy?: string,
): FileSource[] {
  if (references.files.length === 0) {
    throw new InputError({ file: references.where, problem: 'no reference is found here', remedy: 'Check the path.' });
  }
  const [byKey, ...partnersByKey] = [references, ...partners].map(({ files }) => {
    const groups = groupBy(
      files.toSorted((a, b) => naturalOrder(a.key, b.key) || naturalOrder(a.path, b.path)),
      ({ key }) => key,
    );
    for (const [key, [first, second]] of groups) {
      if (second)
        problems.add({
          file: second.path,
          problem: `this and ${first.path} both match case "${key}"`,
          remedy: 'Keep one.',
        });
    }
    return new Map([...groups].map(([key, [{ path }]]) => [key, path]));
  });
  const lacks = (file: string, noun: string, where: string): void => {
    if (remedy) problems.add({ file, problem: `it has no partner: no ${noun} of its case is in ${where}`, remedy });
  };
  for (const [key, path] of partnersByKey.flatMap((paths) => [...paths])) {
    if (!byKey.has(key)) lacks(path, 'reference', references.where);
  }
  return [...byKey].flatMap(([name, reference]) => {
    const absent = partners.filter((_, i) => !partnersByKey[i].has(name));
    for (const { noun, where } of absent) lacks(reference, noun, where);
    if (absent.length > 0) return [];
    const found = partners.map((partner, i) => ({ ...partner, path: partnersByKey[i].get(name) ?? '' }));
    const paths = Object.fromEntries(found.map(({ role, path }) => [role, path]));
    const channels = found.flatMap(({ channel, path }) =>
      channel === undefined ? [] : { name: channel, image: path },
    );
    return { name, reference, ...paths, ...(channels.length > 0 && imageFields(channels)) };
  });
}

export const unpairedRemedy = (unpaired: 'error' | 'skip' | undefined): string | undefined =>
  unpaired === 'skip' ? undefined : 'Add that file, or set "unpaired: skip".';
