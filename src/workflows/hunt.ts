import { join, resolve } from 'node:path';
import { writeReport } from '../../reports/run/write.js';
import { range } from '../base/collections.js';
import { writeWhole } from '../base/files.js';
import { quiet, type Warn } from '../base/input-error.js';
import { largest, sum } from '../base/summary-statistics.js';
import { counted } from '../base/text-table.js';
import { replayCommand } from '../gate/replay-command.js';
import {
  FINDS,
  huntFile,
  outcomeOf,
  renamed,
  runFolder,
  scriptName,
  scriptOf,
  scriptsFolder,
  worstSightings,
} from '../probes/hunt/finds.js';
import type { Sighting } from '../probes/hunt/finds.js';
import { DEFAULT_JITTER_MM, type Searched } from '../probes/hunt/search.js';
import { writeHunt, type Find, type HuntSettings } from '../probes/hunt/stored.js';
import { SEARCH_WORK, type SearchOrder } from '../probes/hunt/work.js';
import { SETBACK_MARGINS } from '../runs/figures.js';
import { reportFile } from '../runs/layout.js';
import { trialAt, trialCount, trialKeyAt } from '../runs/manifest.js';
import type { TrialRecord } from '../runs/trial-record.js';
import { requireEmptyFolder } from '../runs/write.js';
import { execute } from '../execution/execute.js';
import type { Hosts } from '../editing/hosts.js';
import { withPlan, type Plan } from '../suites/plan.js';
import { jobsByCase } from '../pool/jobs-by-case.js';
import { performAll } from '../pool/pool.js';
import { huntOptions, type HuntOptions, type HuntResult } from '../schemas/hunt.js';
import type { Read } from '../schemas/options.js';
import { prepare, type Prepared } from '../suites/prepare.js';
import { orderOf } from '../execution/trial-work.js';
import { usersOfEntry } from '../user/entries.js';
import { newRunFolder } from './run.js';

type Settings = Read<typeof huntOptions>;

/** Searches the plausible inputs for those that make an editor do the most harm, and repeats the worst as a run. */
export async function hunt(given: HuntOptions): Promise<HuntResult> {
  const options = huntOptions.read(given);
  const { out = newRunFolder('hunt'), warn = console.warn, budget = 100, jitter = DEFAULT_JITTER_MM } = options;
  const { max_loss = SETBACK_MARGINS.jaccard, max_rise = SETBACK_MARGINS.hausdorff, finds: most = 10 } = options;
  requireEmptyFolder(out);
  const huntBy = async (plan: Plan, hosts: Hosts): Promise<HuntResult> => {
    const margins = { jaccard: max_loss, hausdorff: max_rise };
    const settings = { budget, steps: plan.settings.steps, jitterMm: jitter, margins };
    const prepared = await prepare(plan, warn, options.signal);
    const searches = (await searchAll(prepared, hosts, settings, options)).map((searched, index) => ({
      ...searched,
      key: trialKeyAt(plan, index),
    }));
    const sightings = searches.flatMap(({ key, suspects }) => suspects.map((each, rank) => ({ ...each, key, rank })));
    const worst = worstSightings(sightings, most);
    const finds = worst.length > 0 ? await repeatAll(worst, prepared, hosts, { ...options, out, warn, margins }) : [];
    const found = {
      settings,
      edits: sum(searches.map(({ edits }) => edits)),
      harmful: sightings.length,
      finds,
      failures: searches.flatMap(({ key, failure }) => (failure ? [{ ...key, message: failure.message }] : [])),
    };
    writeHunt(huntFile(out), found);
    return { folder: out, ...found, report: finds.length > 0 ? reportFile(runFolder(out)) : null };
  };
  return withPlan(options, huntBy, { defaultUser: 'mixed', heedsRequire: false });
}

/** One search for each trial of the plan, in the order of their numbers. */
async function searchAll(
  { plan, cases }: Prepared,
  hosts: Hosts,
  settings: HuntSettings,
  options: Settings,
): Promise<Searched[]> {
  const total = trialCount(plan);
  const jobs = jobsByCase(range(total), {
    caseOf: (index) => trialAt(plan, index).case,
    take: (caseIndex) => cases.take(caseIndex),
    share: (theCase) => theCase,
    taskOf: (index): SearchOrder => ({ ...orderOf(plan, index), hunt: settings }),
  });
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
  await performAll({ ...SEARCH_WORK, hosts, jobs, count: total, onResult }, options);
  return searches;
}

/** Plays each sighting to every editor in a fresh session, as an ordinary run with its report. */
async function repeatAll(
  sightings: readonly Sighting[],
  { plan, manifest }: Prepared,
  hosts: Hosts,
  { out, warn, margins, ...options }: Settings & { out: string; warn: Warn; margins: HuntSettings['margins'] },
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
  const prepared = await prepare(repetition, quiet, options.signal);
  const { jobs, memory, signal } = options;
  const run = await execute(prepared, hosts, runFolder(out), { jobs, memory, signal });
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
