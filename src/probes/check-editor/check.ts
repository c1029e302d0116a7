// Puts an editor through the exercises, and lists what it gets wrong.
import type { EditorOptions } from '../../editing/contract.js';
import { isFailure, type EditorFailure, type EditorHost, type EditorInfo, type Timeouts } from '../../editing/host.js';
import { UNFLUSHED } from '../../editing/program.js';
import { isEmpty } from '../../volume/mask.js';
import { DRILLS, type Drill } from './abilities.js';
import { attempt, type Attempt, type Setting } from './attempt.js';
import {
  changeOf,
  corrects,
  erasedCore,
  farChange,
  ignoredIntent,
  leakedState,
  lostStep,
  negativeTaken,
  noEffect,
  unrepeatable,
  wrongAxes,
} from './diagnoses.js';
import { contraryExercises, exercisesOf, onOtherGrid, twoStepExercises, type Exercise } from './exercises.js';
import type { EditorCheck } from './result.js';

interface Breakdown extends EditorFailure {
  readonly log: string;
}

interface Pass {
  readonly editor: EditorInfo;
  readonly attempts: Attempt[];
}

export interface CheckedEditor extends Partial<Omit<Setting, 'options'>> {
  createHost(timeouts: Timeouts): EditorHost;
  readonly timeouts: Timeouts;
  /** The options to run it with, once it has said which it has. */
  optionsFor(editor: EditorInfo): EditorOptions;
  /** Checks it as one that takes no mask, whatever it says. */
  readonly promptsOnly?: boolean;
}

const asChecked = (editor: EditorInfo, { promptsOnly }: CheckedEditor): EditorInfo =>
  promptsOnly ? { ...editor, takesMask: false } : editor;

/** The exercises in turn, each as a case of its own. */
async function attemptAll(
  host: EditorHost,
  subject: CheckedEditor,
  choose: (editor: EditorInfo) => Exercise[],
): Promise<Pass | Breakdown> {
  const editor = await host.hello();
  if (isFailure(editor)) return { ...editor, log: host.takeLog() };
  const { labelNames = [], channelNames = [] } = subject;
  const setting = { options: subject.optionsFor(editor), labelNames, channelNames };
  const attempts = [];
  for (const exercise of choose(asChecked(editor, subject))) {
    const outcome = await attempt(host, exercise, setting);
    if (isFailure(outcome)) return { ...outcome, log: host.takeLog() };
    attempts.push(outcome);
  }
  return { editor, attempts };
}

async function inNewProcess<Result>(
  subject: CheckedEditor,
  work: (host: EditorHost) => Promise<Result>,
): Promise<Result> {
  const host = subject.createHost(subject.timeouts);
  try {
    return await work(host);
  } finally {
    await host.stop();
  }
}

const pass = (subject: CheckedEditor, choose: (editor: EditorInfo) => Exercise[]): Promise<Pass | Breakdown> =>
  inNewProcess(subject, (host) => attemptAll(host, subject, choose));

/** Short time-outs find an unflushed answer in seconds. A slow editor may miss one of them, but not both on the same request. */
async function firstPass(subject: CheckedEditor): Promise<Pass | Breakdown> {
  let suspicion = '';
  for (const ms of [1500, 4000]) {
    const { editMs, openMs } = subject.timeouts;
    const timeouts = { editMs: Math.min(ms, editMs), openMs: Math.min(ms, openMs) };
    const outcome = await pass({ ...subject, timeouts }, exercisesOf);
    if (!isFailure(outcome) || outcome.failure === 'editor-failed') return outcome;
    if (!outcome.message.endsWith(UNFLUSHED)) break;
    const request = outcome.message.replace(/within \S+ s/, '');
    if (request === suspicion) return outcome;
    suspicion = request;
  }
  return pass(subject, exercisesOf);
}

const sentenceOf = (message: string): string => `${message[0].toUpperCase()}${message.slice(1).replace(/\.$/, '')}.`;

function brokenDown(editor: EditorInfo | null, { message, log }: Breakdown): EditorCheck {
  const strayAnswer = /["']type["']\s*:\s*["'](hello|ready|done|refused|closed)["']/.test(log);
  const advice = strayAnswer ? ' Its log holds an answer: each must be JSON, alone on a whole line of stdout.' : '';
  return { editor, passed: false, faults: { protocol: sentenceOf(message) + advice }, notes: [], log };
}

/** One mistake shows in several ways, so a check is made only where what it relies on holds. */
function diagnose(
  { takesMask }: EditorInfo,
  first: Attempt[],
  again: Attempt[],
  reordered: Attempt[],
): EditorCheck['faults'] {
  const axes = wrongAxes(first);
  const repeatability = unrepeatable(first, again);
  const isolation = repeatability ? undefined : leakedState(first, reordered);
  if (axes) return { axes, repeatability, isolation };
  const effect = noEffect(first);
  if (isolation) return { effect, axes, repeatability, isolation };
  if (!takesMask) return { effect, axes, intent: negativeTaken(first), repeatability, isolation };
  const further = again.slice(first.length);
  const [contrary, twoSteps] = [further.filter(({ next }) => !next), further.filter(({ next }) => next)];
  const locality = farChange(first) ?? erasedCore(first) ?? lostStep(twoSteps);
  return { effect, axes, intent: ignoredIntent(first, contrary), locality, repeatability, isolation };
}

type Findings = Pick<EditorCheck, 'faults' | 'notes' | 'log'>;

/** A failure in a drill is that check's fault, and the next drill gets a new process. */
async function drilled(
  host: EditorHost,
  subject: CheckedEditor,
  drills: readonly Drill[],
  first: Pass,
): Promise<Findings> {
  const editor = asChecked(first.editor, subject);
  const proven = exercisesOf(editor).filter((_, at) => corrects(first.attempts[at]));
  const [faults, notes, logs]: [EditorCheck['faults'], string[], string[]] = [{}, [], []];
  for (const { name, exercises, faultIn, advice = '' } of drills) {
    const outcome = await attemptAll(host, subject, () => exercises(editor, proven));
    if (!isFailure(outcome)) {
      if (outcome.attempts.length > 0) faults[name] = faultIn(outcome.attempts, editor);
    } else if (name === 'labels' && !editor.takesMask && !subject.labelNames?.length) {
      notes.push(`Label maps were not checked: ${outcome.message.replace(/\.$/, '')}. ${advice}`);
    } else {
      faults[name] = `In the check of ${name}: ${sentenceOf(outcome.message)} ${advice}`.trim();
      logs.push(outcome.log);
    }
  }
  return { faults, notes, log: logs.join('') };
}

const FOUND_NOTHING =
  'It answered every prompt with an empty mask, so little could be checked. A model for one organ may find nothing ' +
  'in a generated scan: try it on one of your own with "segsim run".';

export async function runChecks(subject: CheckedEditor): Promise<EditorCheck> {
  const first = await firstPass(subject);
  if (isFailure(first)) return brokenDown(null, first);
  const { editor, attempts } = first;
  const again = await pass(subject, (pupil) =>
    [exercisesOf, contraryExercises, twoStepExercises].flatMap((of) => of(pupil)),
  );
  if (isFailure(again)) return brokenDown(editor, again);
  const reversed = await pass(subject, (pupil) =>
    [...exercisesOf(pupil), onOtherGrid(exercisesOf(pupil)[0])].reverse(),
  );
  if (isFailure(reversed)) {
    const message = `in a process whose first case had another grid, ${reversed.message}`;
    return brokenDown(editor, { ...reversed, message });
  }
  const checked = asChecked(editor, subject);
  const hasAnswered = attempts.some(({ edited, second = edited }) => !edited.refused || !second.refused);
  if (!checked.takesMask && hasAnswered && attempts.every((each) => isEmpty(changeOf(each)))) {
    return { editor, passed: false, faults: { protocol: null }, notes: [FOUND_NOTHING], log: '' };
  }
  const plain = { protocol: null, ...diagnose(checked, attempts, again.attempts, reversed.attempts.reverse()) };
  // With a wrong spacing an edit may also reach too far, so that cause is still looked for.
  const drills = DRILLS.filter(({ name }) =>
    Object.entries(plain).every(([check, fault]) => !fault || (check === 'locality' && name === 'spacing')),
  );
  const further =
    drills.length > 0 ? await inNewProcess(subject, (host) => drilled(host, subject, drills, first)) : null;
  const faults = { ...plain, ...further?.faults };
  return {
    editor,
    passed: !Object.values(faults).some(Boolean),
    faults,
    notes: further?.notes ?? [],
    log: further?.log ?? '',
  };
}
