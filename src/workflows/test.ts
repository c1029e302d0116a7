import { AssertionError } from 'node:assert';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { writeReport } from '../../reports/run/write.js';
import { testText } from '../../reports/verdict-text.js';
import { InputError } from '../base/input-error.js';
import { execute } from '../execution/execute.js';
import { accepting, withAcceptances } from '../gate/acceptance.js';
import { planBaseEditor } from '../gate/base-editor.js';
import { readAcceptances, writeAcceptances } from '../gate/baseline-format.js';
import { withBaselineLock } from '../gate/baseline-update.js';
import { fingerprintOf, openBaseline } from '../gate/baseline.js';
import { marginsOf, requireTags } from '../gate/compare-runs.js';
import { requireMeantEditor } from '../gate/editor-identity.js';
import type { LiveRun } from '../gate/lockstep-run.js';
import { differencesInTerms, requireComparable } from '../gate/pairing.js';
import { renewBaseline, type Renewal } from '../gate/renew.js';
import { storeVerdict, type StoredVerdict } from '../gate/stored-verdict.js';
import { judgeAlone, judgeByBaseline, type BaselineTerms } from '../gate/test-run.js';
import type { Verdict } from '../gate/verdict.js';
import { reportFile } from '../runs/layout.js';
import { lockFolder } from '../runs/lock.js';
import type { Run } from '../runs/open.js';
import { requireEmptyFolder } from '../runs/write.js';
import { testOptions, type TestOptions, type TestResult } from '../schemas/gate.js';
import type { Read } from '../schemas/options.js';
import { covers, type Margins, type Requirement } from '../suites/gate-keys.js';
import { withPlan, type Plan } from '../suites/plan.js';
import { prepare } from '../suites/prepare.js';
import { readSuite } from '../suites/suite.js';
import { newRunFolder } from './run.js';

type Settings = Read<typeof testOptions> & { readonly out: string; readonly accept: string[] };

/** What a judge says of a run, and what its page shows beside that. */
type Judged = Partial<Renewal> &
  Pick<Renewal, 'verdict'> &
  Pick<Partial<StoredVerdict>, 'answers' | 'suite'> & { base?: Run };

/** Is given a run's plan while that can still be refused, and gives the function that judges the finished run. */
type Judge = (planned: Omit<LiveRun, 'run'>, margins: Margins) => Promise<(live: LiveRun) => Promise<Judged>>;

function refuse(problem: string, remedy: string, file?: string): never {
  throw new InputError({ file, problem, remedy });
}

/** The options, after all that can be refused before an editor starts or a case is read. */
function settingsOf(given: TestOptions): Settings {
  const options = testOptions.read(given);
  const { baseline, update, base_editor, reason, out = newRunFolder('test') } = options;
  const accept = [options.accept ?? []].flat();
  requireEmptyFolder(out);
  if (accept.length > 0 && !reason?.trim()) refuse('--accept needs a reason', 'Give it as --reason TEXT.');
  if (accept.length === 0 && reason !== undefined)
    refuse('--reason goes with --accept', "Give a finding's id to that.");
  const [judging] = [accept.length > 0 && '--accept', base_editor && '--base-editor'].filter(Boolean);
  if (baseline === undefined) {
    if (update) refuse('--update needs a folder to write to', 'Give --baseline.');
    const [needy] = [judging, options.expect && '--expect', options.by && '--by'].filter(Boolean);
    if (needy) refuse(`${needy} needs a baseline`, 'Give --baseline.');
    return { ...options, out, accept };
  }
  if (update && judging) refuse(`${judging} does not go with --update, which takes the run as it is`, 'Leave one out.');
  const fromBaseline = relative(resolve(baseline), resolve(out));
  if (fromBaseline.split(sep)[0] !== '..' && !isAbsolute(fromBaseline)) {
    refuse("the run would lie in the baseline's folder", 'Give --out and --baseline a folder each.', out);
  }
  return { ...options, out, accept };
}

function requireRequirements({ editors, users, require }: Plan, suite?: string): void {
  const applies = ({ editor, user }: Requirement): boolean =>
    editors.some(({ name, info }) => !info || covers(editor, name)) && users.some(({ name }) => covers(user, name));
  if (require.some(applies)) return;
  const remedy =
    'Give --baseline, with --update the first time, or add "require" for these editors and users to the suite.';
  refuse('there is nothing to judge the run by', remedy, suite);
}

/** Records the findings that the caller accepts, and applies all that the baseline records. */
function afterAcceptances(verdict: Verdict, folder: string, { accept, reason = '' }: Settings): Verdict {
  if (accept.length === 0) return withAcceptances(verdict, readAcceptances(folder));
  const lock = lockFolder(folder);
  try {
    const acceptances = accepting(readAcceptances(folder), verdict, accept, reason);
    writeAcceptances(folder, acceptances);
    const judged = withAcceptances(verdict, acceptances);
    return {
      ...judged,
      notes: [`The baseline in ${folder} now records what was accepted. Commit it.`, ...judged.notes],
    };
  } finally {
    lock.release();
  }
}

function byBaseline(folder: string, settings: Settings): Judge {
  const [base, fingerprint] = [openBaseline(folder), fingerprintOf(folder)];
  return async ({ prepared: { plan, manifest }, hosts }, margins) => {
    // An editor that does not start cannot say which gestures it takes, and may so get another user than the baseline's.
    if (plan.editors.some(({ info }) => !info) && differencesInTerms(base.manifest, manifest).length > 0) {
      return async (live) => ({ verdict: judgeAlone(live) });
    }
    const isInSuite = settings.suite !== undefined && readSuite(settings.suite).editors !== undefined;
    requireMeantEditor(base.manifest, manifest, settings.editors ? 'flags' : isInSuite ? 'suite' : 'nowhere');
    requireComparable(base.manifest, manifest, 'If that is meant, renew the baseline with --update.');
    const { base_editor: spec } = settings;
    const terms: BaselineTerms = {
      baseline: base,
      accept: settings.accept,
      margins,
      suite: settings.cases ? undefined : settings.suite,
      baseEditor: spec === undefined ? undefined : await planBaseEditor(spec, base, plan, hosts),
      isOpen: (verdict) => withAcceptances(verdict, readAcceptances(folder)).verdict === 'unsure',
    };
    return async (live) => {
      const { verdict, answers } = await judgeByBaseline(live, terms);
      if (fingerprintOf(folder) !== fingerprint)
        refuse('the baseline was updated during this test', 'Test again.', folder);
      return { verdict: afterAcceptances(verdict, folder, settings), answers, base, suite: terms.suite };
    };
  };
}

function runAndJudge(settings: Settings, judge: Judge): Promise<TestResult> {
  const { out, expect, by, images, signal, warn = console.warn } = settings;
  return withPlan(settings, async (plan, hosts) => {
    if (settings.baseline === undefined) requireRequirements(plan, settings.suite);
    const margins = marginsOf(plan.gate, settings.margins, { expect, by });
    const prepared = await prepare(plan, warn, signal);
    requireTags(margins, prepared.manifest);
    const planned = { prepared, hosts, pool: { jobs: settings.jobs, memory: settings.memory, signal } };
    const judgeRun = await judge(planned, margins);
    const run = await execute(prepared, hosts, out, settings);
    const { verdict, updated = false, replaced = null, base, ...shown } = await judgeRun({ ...planned, run });
    storeVerdict(out, { verdict, baseline: base?.folder, ...shown });
    const page = { verdict, images, warn, sources: plan.cases, kept: prepared.cases.kept };
    if (base) await writeReport([base, run], reportFile(out), { ...page, ...shown, names: ['base', 'new'] });
    else await writeReport([run], reportFile(out), page);
    return { ...verdict, folder: out, report: reportFile(out), updated, replaced };
  });
}

/** Runs a suite and judges it by a baseline and by its requirements, or makes it the baseline. */
export async function testSuite(options: TestOptions): Promise<TestResult> {
  const settings = settingsOf(options);
  const { baseline } = settings;
  if (baseline === undefined) return runAndJudge(settings, async () => async (live) => ({ verdict: judgeAlone(live) }));
  if (!settings.update) return runAndJudge(settings, byBaseline(baseline, settings));
  return withBaselineLock(baseline, (lock) =>
    runAndJudge(settings, async (_, margins) => (live) => renewBaseline(live, baseline, margins, lock)),
  );
}

/** `testSuite` for a test runner: anything but a pass throws, with the findings as its message. */
export async function assertNoRegression(options: TestOptions): Promise<TestResult> {
  const result = await testSuite(options);
  if (result.verdict === 'pass') return result;
  throw new AssertionError({ message: testText(result) });
}
