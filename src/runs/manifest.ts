// run.json: what was run, on what, and by which versions.
import { createHash } from 'node:crypto';
import { relative, resolve, sep } from 'node:path';
import type { Case } from '../cases/case.js';
import { given, type CaseSource, type Tags } from '../cases/source.js';
import type { UserSpec } from '../user/named.js';
import type { Grid } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import { maskOfLabel, type LabelMasks } from '../volume/label-masks.js';
import { isEmpty } from '../volume/mask.js';
import { bytesHash, valuesHash } from './image-hash.js';
import type { RunSettings } from './settings.js';
import type { EditorRecord, TrialKey } from './trial-record.js';

/** The version of a run folder's layout and of every file in it. */
export const RUN_FORMAT = 2;

export type { RunSettings };

export interface CaseRecord {
  readonly name: string;
  /** In run.json, its paths are relative to the run folder. */
  readonly source: CaseSource;
  readonly grid: Grid;
  readonly fileGrid: Grid;
  /** SHA-256 of the voxels on `grid`, so a file may be moved or saved in another way. */
  readonly hashes: {
    readonly image: string | null;
    /** The same for the image's values in any data type. Format 1 lacks it. */
    readonly imageValues?: string;
    readonly reference: string;
    readonly initial: string;
    readonly ignored?: string;
  };
  /** Where labels are corrected together. The hashes of the masks then cover which voxel has which label. */
  readonly labels?: readonly { readonly label: number; readonly name: string; readonly inReference: boolean }[];
  readonly labelName?: string;
  /** Where the case has several images. */
  readonly channels?: readonly { readonly name: string; readonly hash: string }[];
  /** Step 0 is the editor's own prediction, and the initial mask is empty. */
  readonly start?: 'editor';
  readonly tags?: Tags;
  readonly corrections?: readonly string[];
}

export interface OracleRecord {
  readonly kind: 'learned' | 'graphic';
  /** Of its file. */
  readonly hash: string;
  /** A graphic oracle's largest distance that passes. */
  readonly threshold?: number;
}

export const MAX_SHARDS = 100_000;

export interface ShardRecord {
  /** From 1. */
  readonly index: number;
  readonly count: number;
  /** The number of cases in all shards together, and the hash of their names. */
  readonly suiteCases: number;
  readonly suiteHash: string;
  /** The suite's requirements, which are judged on the merged run. */
  readonly require: readonly unknown[];
}

export interface Manifest {
  readonly format: number;
  readonly versions: { readonly segsim: string; readonly user: number };
  readonly settings: RunSettings;
  readonly cases: readonly CaseRecord[];
  readonly editors: readonly EditorRecord[];
  readonly users: readonly UserSpec[];
  readonly seeds: readonly number[];
  readonly oracles: readonly OracleRecord[];
  /** Where the folder holds one part of a run. */
  readonly shard?: ShardRecord;
}

export const sha256 = (content: string | VoxelArray): string => createHash('sha256').update(content).digest('hex');

const hashOfLabels = (masks: LabelMasks): string =>
  sha256([...masks].flatMap(([label, mask]) => (isEmpty(mask) ? [] : `${label}:${sha256(mask.runs)}`)).join());

export function caseRecordOf(theCase: Case, source: CaseSource): CaseRecord {
  const { name, grid, fileGrid, image, channels, reference, initial, labels, ignored } = theCase;
  const hashes = given({
    image: image && bytesHash(image.data),
    imageValues: image ? valuesHash(image.data) : undefined,
    reference: labels ? hashOfLabels(labels.reference) : sha256(reference.runs),
    initial: labels ? hashOfLabels(labels.initial) : sha256(initial.runs),
    ignored: ignored && sha256(ignored.runs),
  });
  return given({
    ...{
      name,
      source,
      grid,
      fileGrid,
      hashes,
      labelName: theCase.labelName,
      start: source.start,
      tags: source.tags,
      corrections: theCase.corrections,
    },
    labels:
      labels &&
      [...labels.names].map(([label, name]) => ({
        label,
        name,
        inReference: !isEmpty(maskOfLabel(labels.reference, label)),
      })),
    channels: channels?.map((channel) => ({ name: channel.name, hash: valuesHash(channel.image.data) })),
  });
}

export function withPaths(source: CaseSource, change: (path: string) => string): CaseSource {
  if ('generate' in source) return source;
  const { reference, image, initial, channels } = source;
  return given({
    ...source,
    reference: change(reference),
    image: image && change(image),
    initial: initial && change(initial),
    channels: channels?.map((channel) => ({ ...channel, image: change(channel.image) })),
  });
}

export const relativeSource = (source: CaseSource, folder: string): CaseSource =>
  withPaths(source, (path) => relative(folder, path).replaceAll(sep, '/'));

export const absoluteSource = (source: CaseSource, folder: string): CaseSource =>
  withPaths(source, (path) => resolve(folder, path));

/** The four lists whose every combination is a trial. */
type Crossed = Record<'cases' | 'editors' | 'users', readonly { readonly name: string }[]> & Pick<Manifest, 'seeds'>;

export const trialCount = ({ cases, editors, users, seeds }: Crossed): number =>
  cases.length * editors.length * users.length * seeds.length;

/** Trials are numbered from 0 by case, then editor, user and seed. This gives a trial's place in each list. */
export function trialAt({ editors, users, seeds }: Crossed, index: number): Record<keyof TrialKey, number> {
  const perEditor = users.length * seeds.length;
  return {
    case: Math.floor(index / (editors.length * perEditor)),
    editor: Math.floor(index / perEditor) % editors.length,
    user: Math.floor(index / seeds.length) % users.length,
    seed: index % seeds.length,
  };
}

export function trialKeyAt(run: Crossed, index: number): TrialKey {
  const at = trialAt(run, index);
  const names = { case: run.cases[at.case].name, editor: run.editors[at.editor].name, user: run.users[at.user].name };
  return { ...names, seed: run.seeds[at.seed] };
}

/** The number of a trial; null where the run has none with this key. */
export function trialIndexOf({ cases, editors, users, seeds }: Crossed, key: TrialKey): number | null {
  const named = (list: readonly { name: string }[], name: string): number =>
    list.findIndex((each) => each.name === name);
  const places = [named(cases, key.case), named(editors, key.editor), named(users, key.user), seeds.indexOf(key.seed)];
  if (places.includes(-1)) return null;
  return ((places[0] * editors.length + places[1]) * users.length + places[2]) * seeds.length + places[3];
}
