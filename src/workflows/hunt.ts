import { join, resolve } from 'node:path';
import { z } from 'zod';
import { writeReport } from '../../reports/run/write.js';
import { groupBy, range } from '../base/collections.js';
import { writeWhole } from '../base/files.js';
import { requireKnown, type Warn } from '../base/input-error.js';
import { largest, sum } from '../base/summary-statistics.js';
import { counted } from '../base/text-table.js';
import type { Case } from '../cases/case.js';
import type { CaseSource } from '../cases/source.js';
import { checked } from '../formats/yaml.js';
import { replayCommand } from '../gate/replay-command.js';
import {
  FINDS,
  HUNT_FORMAT,
  huntFile,
  outcomeOf,
  runFolder,
  scriptName,
  scriptOf,
  scriptsFolder,
  worstSightings,
} from '../probes/hunt/finds.js';
import type { Find, Hunted, Sighting } from '../probes/hunt/finds.js';
import { DEFAULT_JITTER_MM, type HuntSettings, type Searched } from '../probes/hunt/search.js';
import { SEARCH_WORK, type SearchOrder } from '../probes/hunt/work.js';
import { SETBACK_MARGINS } from '../runs/figures.js';
import { reportFile } from '../runs/layout.js';
import { trialAt, trialCount, trialKeyAt } from '../runs/manifest.js';
import type { TrialRecord } from '../runs/trial-record.js';
import { requireEmptyFolder } from '../runs/write.js';
import { execute } from '../execution/execute.js';
import type { Hosts } from '../editing/hosts.js';
import { withPlan, type Plan, type SuiteOptions } from '../suites/plan.js';
import { bytesToSimulate, performAll, type Job, type PoolOptions } from '../pool/pool.js';
import { prepare, type Prepared } from '../suites/prepare.js';
import { orderOf } from '../execution/trial-work.js';
import { usersOfEntry } from '../user/entries.js';
import { MAX_INACCURACY_MM } from '../user/schema.js';
import { COMMON_OPTIONS, newRunFolder } from './run.js';

export interface HuntOptions extends SuiteOptions, PoolOptions {
  /** The most edits for each case × editor × user × seed; by default 100. */
  readonly budget?: number;
  /** How far, in mm, a stroke may stray; by default 3. */
  readonly jitter?: number;
  /** An edit is a find where it loses more Jaccard than this, by default 0.01, */
  readonly maxLoss?: number;
  /** or raises the Hausdorff distance by more mm than this, by default 1. */
  readonly maxRise?: number;
  /** The most finds that are kept for each editor; by default 10. */
  readonly finds?: number;
  /** A new or empty folder. By default one under `segsim-runs`, named after the time. */
  readonly out?: string;
  /** False keeps all image data out of the report. */
  readonly images?: boolean;
  /** Called after each search. */
  readonly onProgress?: (progress: { readonly done: number; readonly total: number; readonly text: string }) => void;
}

export interface HuntResult extends Hunted {
  readonly folder: string;
  /** Null without finds. */
  readonly report: string | null;
}

const limitsSchema = z.object({
  budget: z.int().min(1).max(1_000_000).default(100),
  jitter: z.number().min(0).max(MAX_INACCURACY_MM).default(DEFAULT_JITTER_MM),
  maxLoss: z.number().gt(0).max(1).default(SETBACK_MARGINS.jaccard),
  maxRise: z.number().gt(0).default(SETBACK_MARGINS.hausdorff),
  finds: z.int().min(1).max(1000).default(10),
});

/** Searches the plausible inputs for those that make an editor do the most harm, and repeats the worst as a run. */
export async function hunt(options: HuntOptions): Promise<HuntResult> {
  requireKnown(options, [...COMMON_OPTIONS, ...limitsSchema.keyof().options]);
  const { out = newRunFolder('hunt'), warn = console.warn } = options;
  const limits = checked(limitsSchema, options, 'docs/hunt.md lists the options.');
  requireEmptyFolder(out);
  const huntBy = async (plan: Plan, hosts: Hosts): Promise<HuntResult> => {
    const margins = { jaccard: limits.maxLoss, hausdorff: limits.maxRise };
    const settings = { budget: limits.budget, steps: plan.settings.steps, jitterMm: limits.jitter, margins };
    const prepared = await prepare(plan, warn);
    const searches = (await searchAll(prepared, hosts, settings, options)).map((searched, index) => ({
      ...searched,
      key: trialKeyAt(plan, index),
    }));
    const sightings = searches.flatMap(({ key, suspects }) => suspects.map((each, rank) => ({ ...each, key, rank })));
    const worst = worstSightings(sightings, limits.finds);
    const finds = worst.length > 0 ? await repeatAll(worst, prepared, hosts, { ...options, out, warn, margins }) : [];
    const found = {
      settings,
      edits: sum(searches.map(({ edits }) => edits)),
      harmful: sightings.length,
      finds,
      failures: searches.flatMap(({ key, failure }) => (failure ? [{ ...key, message: failure.message }] : [])),
    };
    writeWhole(huntFile(out), `${JSON.stringify({ format: HUNT_FORMAT, ...found }, null, 2)}\n`);
    return { folder: out, ...found, report: finds.length > 0 ? reportFile(runFolder(out)) : null };
  };
  return withPlan(options, huntBy, { defaultUser: 'mixed', heedsRequire: false });
}

/** One search for each trial of the plan, in the order of their numbers. */
async function searchAll(
  { plan, cases }: Prepared,
  hosts: Hosts,
  settings: HuntSettings,
  options: HuntOptions,
): Promise<Searched[]> {
  const total = trialCount(plan);
  async function* jobs(): AsyncGenerator<Job<Case, SearchOrder>> {
    for (const [caseIndex, indices] of groupBy(range(total), (index) => trialAt(plan, index).case)) {
      const shared = await cases.take(caseIndex);
      for (const index of indices) {
        const task = { ...orderOf(plan, index), hunt: settings };
        yield { shared, task, kind: task.launch.kind, bytes: bytesToSimulate(shared) };
      }
    }
  }
  const searches: Searched[] = [];
  let done = 0;
  const onResult = (searched: Searched, { index, key }: SearchOrder): void => {
    searches[index] = searched;
    const outcome = `harm on ${counted(searched.suspects.length, 'error')} in ${counted(searched.edits, 'edit')}`;
    options.onProgress?.({
      done: ++done,
      total,
      text: `${key.case}, ${key.editor}, ${key.user}, seed ${key.seed}: ${outcome}`,
    });
  };
  await performAll({ ...SEARCH_WORK, hosts, jobs: jobs(), count: total, onResult }, options);
  return searches;
}

/** The same case under another name. Its flaws, which follow the name, stay. */
const renamed = (source: CaseSource, name: string): CaseSource => ({
  ...source,
  name,
  ...(source.flaws && { flaws: { like: source.name, ...source.flaws } }),
});

/** Plays each sighting to every editor in a fresh session, as an ordinary run with its report. */
async function repeatAll(
  sightings: readonly Sighting[],
  { plan, manifest }: Prepared,
  hosts: Hosts,
  { out, warn, margins, ...options }: HuntOptions & { out: string; warn: Warn; margins: HuntSettings['margins'] },
): Promise<Find[]> {
  const scripts = sightings.map((sighting) => {
    const { source, grid } = manifest.cases[plan.cases.findIndex(({ name }) => name === sighting.key.case)];
    const script = scriptOf(sighting, grid);
    writeWhole(join(scriptsFolder(out), scriptName(script.id)), script.text);
    return { ...script, source: renamed(source, script.caseName) };
  });
  const repetition: Plan = {
    ...plan,
    cases: [...new Map(scripts.map(({ id, source }) => [id, source])).values()],
    users: await usersOfEntry({ script: FINDS }, resolve(out), {}),
    seeds: [...new Set(sightings.map(({ key }) => key.seed))],
    settings: { ...plan.settings, steps: largest(sightings.map(({ moves }) => moves.length)), stopAt: null },
  };
  const prepared = await prepare(repetition, () => undefined);
  const run = await execute(prepared, hosts, runFolder(out), { ...options, onProgress: undefined });
  await writeReport([run], reportFile(run.folder), { images: options.images, warn });
  return sightings.map((sighting, index) => {
    const { id, caseName } = scripts[index];
    const { case: name, editor, seed } = sighting.key;
    const key = { case: caseName, editor, user: FINDS, seed };
    const outcome = outcomeOf(sighting, run.trial(key) as TrialRecord, margins);
    const replay = replayCommand({ ...key, step: outcome.step }, { run: run.folder });
    return { number: index + 1, id, case: name, saved_as: caseName, editor, seed, ...outcome, replay };
  });
}
