// The one place where a stored file of any format becomes today's. Nothing else in segsim knows of older formats.
import { z } from 'zod';
import { given, withDefaults } from '../../cases/source.js';
import { STEP_MEASURES, type StepMeasures } from '../../measures/keys.js';
import { effortOf, type Effort } from '../../user/effort.js';
import { resolveUser, USER_NAMES, type UserSpec } from '../../user/named.js';
import { RUN_FORMAT, type Manifest } from '../manifest.js';
import { DEFAULT_SETTINGS } from '../settings.js';
import type { Action } from '../trial-record.js';
import * as format1 from './format-1.js';
import * as format2 from './format-2.js';

export type StoredManifest = z.output<typeof format2.manifest>;
export type StoredMask = z.output<typeof format2.mask>;
export type StoredMasks = z.output<typeof format2.masks>;
export type StoredTrial = z.output<typeof format2.trial>;

/** Format 2 only adds to format 1, so a file that fits the first needs no change to fit the second. */
const anyManifest = z.discriminatedUnion('format', [format1.manifest, format2.manifest]);

/** A setting that was added after the run was made has the value that changes nothing. */
function userOf(stored: StoredManifest['users'][number]): UserSpec {
  const base = USER_NAMES.find((name) => name === stored.base) ?? 'volume';
  const defaults = resolveUser({ name: stored.name, base, inaccuracy: stored.inaccuracyMm });
  return { ...defaults, ...given(stored), weights: { ...defaults.weights, ...stored.weights } } as UserSpec;
}

/** Throws a ZodError where the file does not fit its format. */
export function upgradedManifest(json: unknown): Manifest {
  const stored = anyManifest.parse(json);
  return {
    ...stored,
    format: RUN_FORMAT,
    settings: withDefaults(DEFAULT_SETTINGS, stored.settings),
    users: stored.users.map(userOf),
  };
}

export const upgradedMasks = (json: unknown): StoredMasks => format2.masks.parse(json);

export const upgradedTrial = (json: unknown): StoredTrial => format2.trial.parse(json);

/** A step that was stored without seconds gets them from its action, by the default time model. */
export function upgradedEffort(
  stored: StoredTrial['steps'][number]['effort'],
  action: Action | null,
  previous?: Action | null,
): Effort {
  return { ...stored, seconds: stored.seconds ?? (action ? effortOf(action, previous?.interaction).seconds : 0) };
}

/** A measure that was added after the run was made is unknown. */
export const upgradedMeasures = (stored: z.output<typeof format1.measures>): StepMeasures =>
  Object.fromEntries(STEP_MEASURES.map((key) => [key, stored[key] ?? null])) as StepMeasures;
