import { AssertionError } from 'node:assert';
import { isAbsolute, relative, resolve } from 'node:path';
import { writeReport } from '../../reports/run/write.js';
import { verdictText } from '../../reports/verdict-text.js';
import { InputError, requireKnown } from '../base/input-error.js';
import { openBaseline, requireReplaceable } from '../gate/baseline.js';
import { judgeAlone, judgeByBaseline, renewBaseline } from '../gate/test-run.js';
import { marginsOf } from '../gate/compare-runs.js';
import type { LiveRun } from '../gate/lockstep-run.js';
import { requireComparable } from '../gate/pairing.js';
import type { Verdict } from '../gate/verdict.js';
import { reportFile } from '../runs/layout.js';
import type { Run } from '../runs/open.js';
import { requireEmptyFolder } from '../runs/write.js';
import { execute } from '../execution/execute.js';
import { covers, type Margins, type Requirement } from '../suites/gate-keys.js';
import { withPlan } from '../suites/plan.js';
import { prepare } from '../suites/prepare.js';
import { COMMON_OPTIONS, newRunFolder, type RunOptions } from './run.js';

export interface TestOptions extends Omit<RunOptions, 'resume' | 'shard' | 'queue'> {
  /** The baseline's folder. Without one, only the suite's `require` is checked. */
  readonly baseline?: string;
  /** Make this run the baseline. */
  readonly update?: boolean;
  /** They override those in the suite's `gate`. */
  readonly margins?: Partial<Margins>;
}

export interface TestResult extends Verdict {
  /** The run that was judged. */
  readonly folder: string;
  readonly report: string;
}

/** The baseline to judge by, if any, after all that can be refused before a case is read. */
function checkedBaseline({ baseline, update = false }: TestOptions, out: string): Run | null {
  if (typeof update !== 'boolean') {
    throw new InputError({ problem: `update is ${JSON.stringify(update)}`, remedy: 'Give true or false.' });
  }
  requireEmptyFolder(out);
  if (baseline === undefined) {
    if (update) throw new InputError({ problem: '--update needs a folder to write to', remedy: 'Give --baseline.' });
    return null;
  }
  const fromBaseline = relative(resolve(baseline), resolve(out));
  if (!fromBaseline.startsWith('..') && !isAbsolute(fromBaseline)) {
    throw new InputError({
      file: out,
      problem: "the run would lie in the baseline's folder",
      remedy: 'Give --out and --baseline a folder each.',
    });
  }
  if (update) requireReplaceable(baseline);
  return update ? null : openBaseline(baseline);
}

async function judgeAndReport(
  live: LiveRun,
  baseline: Run | null,
  margins: Margins,
  options: TestOptions,
): Promise<Verdict> {
  const { plan, cases } = live.prepared;
  const page = { images: options.images, warn: options.warn, sources: plan.cases, kept: cases.kept };
  const report = reportFile(live.run.folder);
  if (baseline) {
    const suite = options.cases ? undefined : options.suite;
    const judged = await judgeByBaseline(live, baseline, margins, suite);
    await writeReport([baseline, live.run], report, { ...judged, suite, names: ['base', 'new'], ...page });
    return judged.verdict;
  }
  const verdict = options.baseline === undefined ? judgeAlone(live) : await renewBaseline(live, options.baseline);
  await writeReport([live.run], report, { verdict, ...page });
  return verdict;
}

/** Runs a suite and judges it by a baseline and by its requirements, or makes it the baseline. */
export async function testSuite(options: TestOptions): Promise<TestResult> {
  requireKnown(options, [...COMMON_OPTIONS, 'baseline', 'update', 'margins']);
  const { out = newRunFolder('test'), warn = console.warn } = options;
  const baseline = checkedBaseline(options, out);
  return withPlan(options, async (plan, hosts) => {
    const applies = ({ editor, user }: Requirement): boolean =>
      plan.editors.some(({ name, info }) => !info || covers(editor, name)) &&
      plan.users.some(({ name }) => covers(user, name));
    if (options.baseline === undefined && !plan.require.some(applies)) {
      const remedy =
        'Give --baseline, with --update the first time, or add "require" for these editors and users to the suite.';
      throw new InputError({ file: options.suite, problem: 'there is nothing to judge the run by', remedy });
    }
    const margins = marginsOf(plan.gate, options.margins);
    const prepared = await prepare(plan, warn, options.signal);
    if (baseline)
      requireComparable(baseline.manifest, prepared.manifest, 'If that is meant, renew the baseline with --update.');
    const live = { prepared, hosts, pool: options, run: await execute(prepared, hosts, out, options) };
    return { ...(await judgeAndReport(live, baseline, margins, options)), folder: out, report: reportFile(out) };
  });
}

/** `testSuite` for a test runner: anything but a pass throws, with the findings as its message. */
export async function assertNoRegression(options: TestOptions): Promise<TestResult> {
  const result = await testSuite(options);
  if (result.verdict === 'pass') return result;
  throw new AssertionError({ message: `${verdictText(result)}\n\nReport: ${result.report}` });
}
