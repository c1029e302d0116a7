// Cases by a pattern over folders, such as `data/{case}/expert.nii.gz`.
import { existsSync } from 'node:fs';
import { isAbsolute, normalize, resolve, sep } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { InputError } from '../../base/input-error.js';
import type { Problems } from '../problems.js';
import type { CaseEntry } from '../schema.js';
import type { FileSource } from '../source.js';
import { pairUp, resolvePath, unpairedRemedy, type FoundFiles, type KeyedFile, type Partners } from './pairing.js';

const PLACEHOLDER = /\{[a-z]\w*\}/gi;
const WILDCARD = /(\{[a-z]\w*\}|\*)/i;

export const isPattern = (baseDir: string, path: string): boolean =>
  WILDCARD.test(path) && !existsSync(resolvePath(baseDir, path));

/** In a pattern without placeholders, the first `*` is the case. */
const spelledOut = (pattern: string): string => (pattern.match(PLACEHOLDER) ? pattern : pattern.replace('*', '{case}'));

const placeholdersIn = (pattern: string): string[] => [...new Set(spelledOut(pattern).match(PLACEHOLDER))];

/** The files and folders that match, each with the values of `placeholders` as its key. */
function matches(baseDir: string, typed: string, placeholders: readonly string[]): KeyedFile[] {
  if (typed.includes('**')) {
    const remedy = 'Give a * or a placeholder for each level of folders, and an entry for each depth.';
    throw new InputError({ file: typed, problem: 'a pattern cannot hold **', remedy });
  }
  const pattern = normalize(spelledOut(typed).replaceAll('\\', '/')).replaceAll(sep, '/').replace(/\/$/, '');
  const folder = pattern.slice(0, pattern.lastIndexOf('/', pattern.search(WILDCARD)) + 1);
  const cwd = isAbsolute(folder) ? folder : resolvePath(baseDir, folder);
  const parts = pattern.slice(folder.length).normalize().split(WILDCARD);
  // Accents are stored in two ways, so the search is wide for them and the expression decides.
  const glob = parts
    .map((part, i) => (i % 2 ? '*' : escapePath(part).replace(/\P{ASCII}/gu, '*')))
    .join('')
    .replace(/\*+/g, '*');
  const expression = parts.map((part, i) => {
    if (i % 2 === 0) return part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&');
    if (part === '*') return '[^/]*';
    return parts.indexOf(part) < i ? `\\k<${part.slice(1, -1)}>` : `(?<${part.slice(1, -1)}>[^/]+)`;
  });
  const matcher = new RegExp(`^${expression.join('')}/?$`, 'i');
  return globSync(glob, { cwd, onlyFiles: false, expandDirectories: false, caseSensitiveMatch: false }).flatMap(
    (found) => {
      const values = matcher.exec(found.normalize())?.groups;
      return values
        ? { key: placeholders.map((name) => values[name.slice(1, -1)]).join('/'), path: resolve(cwd, found) }
        : [];
    },
  );
}

/** How much of a path a pattern spells out. */
const fixedLength = (baseDir: string, pattern: string): number =>
  resolve(baseDir, pattern.replaceAll('\\', '/')).replace(PLACEHOLDER, '').replaceAll('*', '').length;

/** A file that several patterns match, as `a_seg.nii` does `{case}.nii` and `{case}_seg.nii`, is the closest one's. */
function ownFiles<Found extends FoundFiles>(baseDir: string, found: Found, all: readonly FoundFiles[]): Found {
  const closer = all.filter(({ where }) => fixedLength(baseDir, where) > fixedLength(baseDir, found.where));
  const taken = new Set(closer.flatMap(({ files }) => files.map(({ path }) => path)));
  return { ...found, files: found.files.filter(({ path }) => !taken.has(path)) };
}

export function casesOfPattern(
  entry: CaseEntry & { reference: string },
  baseDir: string,
  problems: Problems,
): FileSource[] {
  const placeholders = placeholdersIn(entry.reference);
  const found = (role: Partners['role'], noun: string, where?: string, channel?: string): Partners[] => {
    if (where === undefined) return [];
    const own = placeholdersIn(where);
    if (own.length === 0 || !own.every((name) => placeholders.includes(name))) {
      const problem = `the pattern does not fit that of the references, ${entry.reference}`;
      throw new InputError({ file: where, problem, remedy: `Name the case in it with ${placeholders.join(' or ')}.` });
    }
    // A partner with fewer placeholders serves several references, as one scan does for the masks of its organs.
    const keys = matches(baseDir, entry.reference, own);
    const files = matches(baseDir, where, own).flatMap((file) => {
      const served = references.filter((_, i) => keys[i].key === file.key);
      return served.length > 0 ? served.map(({ key }) => ({ ...file, key })) : file;
    });
    return [{ role, noun, where, files, channel }];
  };
  const references = matches(baseDir, entry.reference, placeholders);
  const images =
    typeof entry.image === 'object'
      ? Object.entries(entry.image).flatMap(([channel, where]) => found('image', `image ${channel}`, where, channel))
      : found('image', 'image', entry.image);
  const partners = [...images, ...found('initial', 'initial mask', entry.initial)];
  const all = [{ where: entry.reference, files: references }, ...partners];
  return pairUp(
    ownFiles(baseDir, all[0], all),
    partners.map((one) => ownFiles(baseDir, one, all)),
    problems,
    unpairedRemedy(entry.unpaired),
  );
}
