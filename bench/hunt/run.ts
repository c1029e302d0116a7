// How many planted faults `hunt` finds, beside as many edits by `unsteady` with fresh seeds. docs/evidence.md has the method.
// node dist/bench/hunt/run.js CASES_FOLDER [BUDGET] [SEED]
import { textTable } from '../../src/base/text-table.js';
import type { Case } from '../../src/cases/case.js';
import type { Editor } from '../../src/editing/contract.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { DEFAULT_JITTER_MM, searchCase } from '../../src/probes/hunt/search.js';
import { SETBACK_MARGINS } from '../../src/runs/figures.js';
import { resolveUser } from '../../src/user/named.js';
import { casesIn, trialOf } from '../trials.js';
import { FAULTS, needsInaccuracy, watchedEditor, type Fault } from './faults.js';

const [folder, budget, seed] = [process.argv[2], Number(process.argv[3] ?? 100), Number(process.argv[4] ?? 0)];
const STEPS = 20;

async function byExperts(editor: Editor, theCase: Case): Promise<void> {
  for (const user of ['volume', 'distance']) await trialOf(theCase, editor, resolveUser(user), STEPS, 0);
}

async function byUnsteady(editor: Editor, theCase: Case): Promise<void> {
  for (let edits = 0, fresh = budget * seed; edits < budget; fresh++) {
    const trial = await trialOf(theCase, editor, resolveUser('unsteady'), Math.min(STEPS, budget - edits), fresh);
    edits += Math.max(trial.steps.length - 1, 1);
  }
}

async function byHunt(editor: Editor, theCase: Case): Promise<void> {
  const settings = { budget, steps: STEPS, jitterMm: DEFAULT_JITTER_MM, margins: SETBACK_MARGINS };
  await searchCase({
    ...settings,
    theCase,
    host: inProcessHost(editor),
    options: {},
    user: resolveUser('mixed'),
    seed,
  });
}

type Triggered = Record<'experts' | 'unsteady' | 'hunt', Set<Fault>>;
const none = (): Triggered => ({ experts: new Set(), unsteady: new Set(), hunt: new Set() });

const [byCase, overall] = [[] as Triggered[], none()];
for await (const theCase of casesIn(folder)) {
  const triggered = none();
  await byExperts(watchedEditor(triggered.experts), theCase);
  await byUnsteady(watchedEditor(triggered.unsteady), theCase);
  await byHunt(watchedEditor(triggered.hunt), theCase);
  byCase.push(triggered);
  for (const by of ['experts', 'unsteady', 'hunt'] as const) triggered[by].forEach((fault) => overall[by].add(fault));
}

/** The finds of both methods among the faults that the experts miss, summed over some suites, and their ratio. */
function cellsOf(suites: readonly Triggered[], faults: readonly Fault[]): string[] {
  const [unsteady, hunt] = (['unsteady', 'hunt'] as const).map(
    (by) =>
      suites.flatMap((suite) => faults.filter((fault) => suite[by].has(fault) && !suite.experts.has(fault))).length,
  );
  return [String(unsteady), String(hunt), (hunt / unsteady).toFixed(2)];
}

const groups = {
  'all faults': FAULTS,
  'of the choice alone': FAULTS.filter((fault) => !needsInaccuracy(fault)),
  'with the hand': FAULTS.filter(needsInaccuracy),
  'of one condition': FAULTS.filter((fault) => fault.length === 1),
};
const rows = Object.entries(groups).map(([name, faults]) => [
  name,
  ...cellsOf(byCase, faults),
  ...cellsOf([overall], faults),
]);
console.log(textTable(['', 'case by case: unsteady', 'hunt', 'ratio', 'all cases: unsteady', 'hunt', 'ratio'], rows));
