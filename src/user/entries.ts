// From the entries of a suite's `users`, or of `--user`, to users.
import { parse, resolve } from 'node:path';
import { isModulePath } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { given } from '../cases/source.js';
import { textHash } from '../editing/script-hash.js';
import { readYaml } from '../formats/yaml.js';
import { settingsOfModule } from './module.js';
import { resolveUser, type UserDefaults, type UserSpec } from './named.js';
import { MAX_INACCURACY_MM, settingsSchema, type UserEntry, type UserSettings } from './schema.js';
import { scriptsHash } from './script.js';

type Entry = Exclude<UserEntry, string>;

export const USER_FILE_ENDING = /\.ya?ml$/i;

function inaccuracyIn(text: string, entry: string): number {
  const mm = /^\s*(\d+\.?\d*|\.\d+)\s*(mm)?\s*$/i.test(text) ? parseFloat(text) : NaN;
  if (mm <= MAX_INACCURACY_MM) return mm;
  const remedy = `Give mm from 0 to ${MAX_INACCURACY_MM}, as in unsteady@0.5,1,2.`;
  throw new InputError({ problem: `in the user "${entry}", "${text}" is no inaccuracy`, remedy });
}

/** The settings in a user's file, under the file's name unless they have their own. */
function settingsOfFile(file: string): UserSettings {
  return { name: parse(file).name, ...readYaml(file, settingsSchema, 'docs/users.md lists the keys of a user.') };
}

function spelledOut(entry: UserEntry, baseDir: string): Entry {
  if (typeof entry !== 'string') return given(entry);
  const at = isModulePath(entry) || USER_FILE_ENDING.test(entry) ? -1 : entry.lastIndexOf('@');
  const who = at < 0 ? entry : entry.slice(0, at).trim();
  const texts = at < 0 ? undefined : entry.slice(at + 1).split(',');
  const inaccuracy = texts?.map((text) => inaccuracyIn(text, entry));
  if (USER_FILE_ENDING.test(who)) return { ...settingsOfFile(resolve(baseDir, who)), ...given({ inaccuracy }) };
  return given({ [isModulePath(who) ? 'module' : 'base']: who, inaccuracy });
}

/** Refuses the keys that would have no effect on a user whose moves follow a rule of their own. */
function requireOnly(entry: Entry, allowed: readonly (keyof Entry)[], who: string): void {
  const other = Object.keys(entry).find((key) => !allowed.some((each) => each === key));
  if (other) throw new InputError({ problem: `"${other}" does not go with ${who}`, remedy: 'Leave it out.' });
}

/** A user who differs from a named one never goes by the bare name. */
function nameAfter(base: string, settings: UserSettings): string {
  const textOf = (value: unknown): string =>
    typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value).replaceAll('"', '') : String(value);
  const changes = Object.entries(settings).filter(([key]) => !['version', 'base', 'inaccuracy'].includes(key));
  return changes.length > 0 ? `${base}[${changes.map(([key, value]) => `${key}=${textOf(value)}`).join(' ')}]` : base;
}

async function withModule(own: UserSettings, path: string): Promise<[UserSettings, Pick<UserSpec, 'source' | 'path'>]> {
  const { name = parse(path).name, ...settings } = await settingsOfModule(path);
  const source = { kind: 'module', hash: textHash(path) } as const;
  return [
    { ...settings, name: nameAfter(name, own), ...own },
    { source, path },
  ];
}

/** One user, or one for each inaccuracy that the entry lists. Paths start from `baseDir`. */
export async function usersOfEntry(written: UserEntry, baseDir: string, defaults: UserDefaults): Promise<UserSpec[]> {
  const entry = spelledOut(written, baseDir);
  const { module, script, ...own } = entry;
  if (script !== undefined) {
    requireOnly(entry, ['name', 'script', 'time'], 'a script');
    const path = resolve(baseDir, script);
    return [
      {
        ...resolveUser({ name: own.name ?? parse(path).base, time: own.time }, { time: defaults.time }),
        source: { kind: 'script', hash: scriptsHash(path) },
        path,
      },
    ];
  }
  const [{ inaccuracy, ...settings }, origin] = module ? await withModule(own, resolve(baseDir, module)) : [own, {}];
  const { base, first } = resolveUser(settings, defaults);
  if (base === 'cvpr2025') {
    const stops = ['stop_at', 'stop_when_accepted', 'max_seconds'] as const;
    const allowed = ['version', 'name', 'base', 'first', 'inaccuracy', 'views', 'time', ...stops] as const;
    requireOnly(given({ ...settings, module }), allowed, 'the user cvpr2025');
    if (first && first !== 'box3d') {
      throw new InputError({
        problem: `the user cvpr2025 cannot open with ${first}`,
        remedy: 'The challenge opens with box3d.',
      });
    }
  }
  const family = settings.name ?? nameAfter(base, own);
  const keepsName = own.inaccuracy === undefined || (own.name !== undefined && !Array.isArray(own.inaccuracy));
  const inaccuracies = [inaccuracy].flat();
  return inaccuracies.map((mm) => ({
    ...resolveUser({ ...settings, inaccuracy: mm }, defaults),
    name: keepsName && inaccuracies.length === 1 ? family : `${family}@${mm}`,
    family,
    ...origin,
  }));
}
