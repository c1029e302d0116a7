import { join, resolve } from 'node:path';
import { z } from 'zod';
import { metamorphPage } from '../../reports/metamorph/page.js';
import { outcomeJunit } from '../../reports/metamorph/text.js';
import { groupBy, range } from '../base/collections.js';
import { writeWhole } from '../base/files.js';
import { InputError, requireKnown } from '../base/input-error.js';
import { counted } from '../base/text-table.js';
import type { Case } from '../cases/case.js';
import { checked } from '../formats/yaml.js';
import { planClassifiers } from '../probes/metamorphic/classifier-host.js';
import { readPictures, type LabelledPicture } from '../probes/metamorphic/classifier-subject.js';
import { countsOf, joinFindings, outcomeOf, type Outcome } from '../probes/metamorphic/findings.js';
import { chooseRelations, isModulePath } from '../probes/metamorphic/relations.js';
import { DEFAULTS } from '../probes/metamorphic/defaults.js';
import { reportFile } from '../runs/layout.js';
import { trialAt, trialCount, trialKeyAt } from '../runs/manifest.js';
import { requireEmptyFolder } from '../runs/write.js';
import { Hosts } from '../editing/hosts.js';
import { settingsOf, withPlan, type SuiteOptions } from '../suites/plan.js';
import { bytesToSimulate, performAll, type Batch, type Job, type PoolOptions } from '../pool/pool.js';
import { prepare } from '../suites/prepare.js';
import { plainGrid } from '../volume/grid.js';
import { probePicture, probeTrial } from './metamorph-jobs.js';
import type { JobFindings, Order, PictureOrder, Settings, TrialOrder } from './metamorph-jobs.js';
import { COMMON_OPTIONS, newRunFolder } from './run.js';

/** The version of results.json. */
const RESULTS_FORMAT = 1;
const JOBS_FILE = 'dist/src/workflows/metamorph-jobs.js';

export interface MetamorphOptions extends SuiteOptions, PoolOptions {
  /** A table of labelled pictures, on which `classifiers` are tested in place of a suite's editors. */
  readonly pictures?: string;
  /** Each as `[NAME=]SPEC`, where SPEC is a module's path or `exec:COMMAND ARGS…`. */
  readonly classifiers?: readonly string[];
  /** Names of relations or families, `composite` (the default), and paths of modules. */
  readonly relations?: readonly string[];
  /** Applies all relations of the image family at once, and all of the object family. */
  readonly combine?: boolean;
  /** The most follow-up cases from one source. */
  readonly budget?: number;
  /** The share of an edit's changed voxels that may differ under an image or object relation. */
  readonly maxWrong?: number;
  /** The same under an exact relation. */
  readonly maxWrongExact?: number;
  /** The most violations of one relation on one source that are reduced and saved. By default all are. */
  readonly keep?: number;
  /** A new or empty folder. By default one under `segsim-runs`, named after the time. */
  readonly out?: string;
  /** A file for JUnit XML. */
  readonly junit?: string;
  /** False keeps all image data out of the pages. */
  readonly images?: boolean;
  readonly onProgress?: (progress: { done: number; total: number; text: string }) => void;
}

export interface MetamorphResult extends Outcome {
  readonly folder: string;
  readonly report: string;
}

interface Tested {
  readonly programs: readonly string[];
  readonly findings: readonly JobFindings[];
}

const share = z.number().min(0).max(1);
const settingsSchema = z.object({
  relations: z.array(z.string()).min(1).default(['composite']),
  combine: z.boolean().default(false),
  budget: z.int().min(1).max(DEFAULTS.mostBudget).default(DEFAULTS.budget),
  maxWrong: share.default(DEFAULTS.maxWrong),
  maxWrongExact: share.default(0),
  keep: z.int().min(0).default(Infinity),
  images: z.boolean().default(true),
  out: z.string().default(() => newRunFolder('metamorph')),
});

async function checkedSettings(options: MetamorphOptions): Promise<Settings> {
  const settings = checked(settingsSchema, options, 'docs/metamorphic-testing.md lists the options.');
  const relations = settings.relations.map((name) => (isModulePath(name) ? resolve(name) : name));
  await chooseRelations(relations);
  requireEmptyFolder(settings.out);
  return { ...settings, relations };
}

/** The findings of all jobs in their own order, however many ran at once. */
async function findingsOf<Shared, Task extends Order>(
  batch: Omit<Batch<Shared, Task, JobFindings>, 'file' | 'onResult'>,
  options: MetamorphOptions,
): Promise<JobFindings[]> {
  const all: JobFindings[] = [];
  let done = 0;
  function onResult(findings: JobFindings, { index, name }: Task): void {
    all[index] = findings;
    const { cases, violations } = countsOf(findings.tallies);
    const text = `${name}: ${counted(violations, 'violation')} in ${counted(cases, 'case')}`;
    options.onProgress?.({ done: ++done, total: batch.count, text });
  }
  await performAll({ ...batch, file: JOBS_FILE, onResult }, options);
  return all;
}

const testEditors = (options: MetamorphOptions, settings: Settings): Promise<Tested> =>
  withPlan(options, async (plan, hosts) => {
    const { cases } = await prepare(plan, options.warn ?? console.warn);
    const count = trialCount(plan);
    const steps = options.steps ?? Math.min(plan.settings.steps, DEFAULTS.steps);
    async function* jobs(): AsyncGenerator<Job<Case, TrialOrder>> {
      for (const [caseIndex, indices] of groupBy(range(count), (index) => trialAt(plan, index).case)) {
        const shared = await cases.take(caseIndex);
        for (const index of indices) {
          const [at, key] = [trialAt(plan, index), trialKeyAt(plan, index)];
          const editor = plan.editors[at.editor];
          const origin = { key, editor, user: plan.users[at.user], settings: { ...plan.settings, steps } };
          const name = `${key.case}, ${key.editor}, ${key.user}, seed ${key.seed}`;
          // A changed case is held beside its source, and `resample` makes one three times as large.
          const bytes = 3 * bytesToSimulate(shared);
          yield { shared, task: { index, name, settings, origin }, kind: editor.launch.kind, bytes };
        }
      }
    }
    const findings = await findingsOf({ perform: probeTrial, hosts, jobs: jobs(), count }, options);
    return { programs: plan.editors.map(({ name }) => name), findings };
  });

async function testClassifiers(table: string, options: MetamorphOptions, settings: Settings): Promise<Tested> {
  const classifiers = planClassifiers(options.classifiers ?? []);
  const pictures = await readPictures(table, options.warn ?? console.warn);
  const seeds = options.seeds ?? [options.seed ?? 0];
  const tests = classifiers.flatMap((classifier) =>
    pictures.flatMap((picture) => seeds.map((seed) => ({ classifier, picture, seed }))),
  );
  const bytes = bytesToSimulate({ image: null, grid: plainGrid([1, 1, 1]) });
  const jobs = tests.map(({ classifier, picture, seed }, index): Job<LabelledPicture, PictureOrder> => {
    const task = { index, name: `${picture.name}, ${classifier.name}`, settings, classifier, seed };
    return { shared: picture, task, kind: classifier.launch.channel === 'ipc' ? 'module' : 'exec', bytes };
  });
  const { timeoutMs, openTimeoutMs } = settingsOf({ timeout: options.timeout, open_timeout: options.open_timeout });
  const hosts = new Hosts({ editMs: timeoutMs, openMs: openTimeoutMs });
  try {
    const findings = await findingsOf({ perform: probePicture, hosts, jobs, count: jobs.length }, options);
    return { programs: classifiers.map(({ name }) => name), findings };
  } finally {
    await hosts.stop();
  }
}

const FOR_EDITORS = ['users', 'steps', 'label', 'seg_label', 'views', 'stop_at', 'maxWrong', 'maxWrongExact'] as const;

function requireOneKind(options: MetamorphOptions): void {
  const { pictures, classifiers, suite, cases, editors } = options;
  if (pictures === undefined && classifiers === undefined) return;
  if (pictures === undefined || !classifiers?.length || suite !== undefined || cases || editors) {
    throw new InputError({
      problem: 'a classifier is tested on a table of pictures, and an editor on a suite',
      remedy: 'Give PICTURES.csv with --classifier, or SUITE.yaml with --editor.',
    });
  }
  const stray =
    Object.keys(options.options ?? {}).length > 0 ? 'options' : FOR_EDITORS.find((key) => options[key] !== undefined);
  if (stray)
    throw new InputError({ problem: `the setting ${stray} is for editors, not classifiers`, remedy: 'Leave it out.' });
}

/** The families, relations and modules that were asked for by name, and of which no case could be made. */
async function unused(asked: readonly string[], { relations }: Outcome): Promise<string[]> {
  const modules = await chooseRelations(asked.filter(isModulePath));
  const names = [...asked.filter((name) => !isModulePath(name)), ...modules.map(({ name }) => name)];
  const used = relations.filter(({ cases }) => cases > 0).flatMap(({ name, family }) => [family, ...name.split('+')]);
  return names.filter((name) => name !== 'composite' && !used.includes(name));
}

/** Tests editors or classifiers by changing their inputs in ways whose effect is known, and writes what it finds. */
export async function metamorph(options: MetamorphOptions): Promise<MetamorphResult> {
  requireKnown(options, [...COMMON_OPTIONS, ...settingsSchema.keyof().options, 'pictures', 'classifiers', 'junit']);
  requireOneKind(options);
  const settings = await checkedSettings(options);
  const { programs, findings } = await (options.pictures === undefined
    ? testEditors(options, settings)
    : testClassifiers(options.pictures, options, settings));
  const outcome = outcomeOf(joinFindings(findings), programs);
  const idle = await unused(settings.relations, outcome);
  if (idle.length > 0) (options.warn ?? console.warn)(`no case was made for ${idle.join(', ')}`);
  const result = { ...outcome, folder: settings.out, report: reportFile(settings.out) };
  writeWhole(join(settings.out, 'results.json'), `${JSON.stringify({ format: RESULTS_FORMAT, ...result }, null, 2)}\n`);
  writeWhole(result.report, metamorphPage(outcome, new Map(findings.flatMap(({ cards }) => [...cards]))));
  if (options.junit !== undefined) writeWhole(options.junit, outcomeJunit(outcome, programs));
  return result;
}
