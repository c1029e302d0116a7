import { join, resolve } from 'node:path';
import { metamorphPage } from '../../reports/metamorph/page.js';
import { outcomeJunit } from '../../reports/metamorph/text.js';
import { range } from '../base/collections.js';
import { isModulePath, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { counted } from '../base/text-table.js';
import { planClassifiers } from '../probes/metamorphic/classifier-host.js';
import { readPictures, type LabelledPicture } from '../probes/metamorphic/classifier-subject.js';
import { countsOf, joinFindings, outcomeOf } from '../probes/metamorphic/findings.js';
import { chooseRelations } from '../probes/metamorphic/relations.js';
import { writeResults, type Outcome } from '../probes/metamorphic/stored.js';
import { DEFAULTS } from '../probes/metamorphic/defaults.js';
import { reportFile } from '../runs/layout.js';
import { trialAt, trialCount, trialKeyAt } from '../runs/manifest.js';
import { requireEmptyFolder } from '../runs/write.js';
import { Hosts } from '../editing/hosts.js';
import { settingsOf, withPlan } from '../suites/plan.js';
import { bytesToSimulate, performAll, type Batch, type Job } from '../pool/pool.js';
import { jobsByCase } from '../pool/jobs-by-case.js';
import { metamorphOptions, type MetamorphOptions, type MetamorphResult } from '../schemas/metamorph.js';
import type { Read } from '../schemas/options.js';
import { prepare } from '../suites/prepare.js';
import { plainGrid } from '../volume/grid.js';
import { probePicture, probeTrial } from './metamorph-jobs.js';
import type { JobFindings, Order, PictureOrder, Settings, TrialOrder } from './metamorph-jobs.js';
import { newRunFolder } from './run.js';

const JOBS_FILE = 'dist/src/workflows/metamorph-jobs.js';

type Asked = Read<typeof metamorphOptions>;

interface Tested {
  readonly programs: readonly string[];
  readonly findings: readonly JobFindings[];
}

async function settingsFor(options: Asked): Promise<Settings> {
  const { relations: names = ['composite'], combine = false, budget = DEFAULTS.budget, keep = Infinity } = options;
  const { max_wrong: maxWrong = DEFAULTS.maxWrong, max_wrong_exact: maxWrongExact = 0 } = options;
  const { images = true, out = newRunFolder('metamorph') } = options;
  const relations = names.map((name) => (isModulePath(name) ? resolve(name) : name));
  await chooseRelations(relations);
  requireEmptyFolder(out);
  return { relations, combine, budget, keep, maxWrong, maxWrongExact, images, out };
}

/** The findings of all jobs in their own order, however many ran at once. */
async function findingsOf<Shared, Task extends Order>(
  batch: Omit<Batch<Shared, Task, JobFindings>, 'file' | 'onResult'>,
  options: Asked,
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

const testEditors = (options: Asked, settings: Settings): Promise<Tested> =>
  withPlan(options, async (plan, hosts) => {
    const { cases } = await prepare(plan, options.warn ?? console.warn, options.signal);
    const count = trialCount(plan);
    const steps = options.steps ?? Math.min(plan.settings.steps, DEFAULTS.steps);
    function taskOf(index: number): TrialOrder {
      const [at, key] = [trialAt(plan, index), trialKeyAt(plan, index)];
      const editor = plan.editors[at.editor];
      const origin = { key, editor, user: plan.users[at.user], settings: { ...plan.settings, steps } };
      const name = `${key.case}, ${key.editor}, ${key.user}, seed ${key.seed}`;
      return { index, name, settings, origin, launch: editor.launch };
    }
    const jobs = jobsByCase(range(count), {
      caseOf: (index) => trialAt(plan, index).case,
      take: (caseIndex) => cases.take(caseIndex),
      share: (theCase) => theCase,
      taskOf,
      // A changed case is held beside its source, and the relation `resample` makes a larger one.
      memoryFactor: 3,
    });
    const findings = await findingsOf({ perform: probeTrial, hosts, jobs, count }, options);
    return { programs: plan.editors.map(({ name }) => name), findings };
  });

async function testClassifiers(table: string, options: Asked, settings: Settings): Promise<Tested> {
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
  const hosts = new Hosts({ editMs: timeoutMs, openMs: openTimeoutMs }, options.warn ?? console.warn);
  try {
    const findings = await findingsOf({ perform: probePicture, hosts, jobs, count: jobs.length }, options);
    return { programs: classifiers.map(({ name }) => name), findings };
  } finally {
    await hosts.stop();
  }
}

const FOR_EDITORS = [
  'users',
  'steps',
  'label',
  'seg_label',
  'views',
  'stop_at',
  'max_wrong',
  'max_wrong_exact',
] as const;

function requireOneKind(options: Asked): void {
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
export async function metamorph(given: MetamorphOptions): Promise<MetamorphResult> {
  const options = metamorphOptions.read(given);
  requireOneKind(options);
  const settings = await settingsFor(options);
  const { programs, findings } = await (options.pictures === undefined
    ? testEditors(options, settings)
    : testClassifiers(options.pictures, options, settings));
  const outcome = outcomeOf(joinFindings(findings), programs);
  const idle = await unused(settings.relations, outcome);
  if (idle.length > 0) (options.warn ?? console.warn)(`no case was made for ${idle.join(', ')}`);
  const result = { ...outcome, folder: settings.out, report: reportFile(settings.out) };
  writeResults(join(settings.out, 'results.json'), result);
  writeWhole(result.report, metamorphPage(outcome, new Map(findings.flatMap(({ cards }) => [...cards]))));
  if (options.junit !== undefined) writeWhole(options.junit, outcomeJunit(outcome, programs));
  return result;
}
