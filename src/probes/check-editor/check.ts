// Puts an editor through the exercises, and lists what it gets wrong.
import type { EditorOptions, Gesture } from '../../editing/contract.js';
import { isFailure, type EditorFailure, type EditorHost, type EditorInfo, type Timeouts } from '../../editing/host.js';
import { UNFLUSHED } from '../../editing/program.js';
import {
  describe,
  erasedCore,
  farChange,
  ignoredIntent,
  leakedState,
  lostStep,
  noEffect,
  unrepeatable,
  wrongAxes,
  type Attempt,
} from './diagnoses.js';
import { exercisesOf, onOtherGrid, twoStepExercises, type Exercise } from './exercises.js';
import type { EditorCheck } from './result.js';
import { reversedSpacing, spacingExercises } from './spacing.js';

interface Breakdown extends EditorFailure {
  readonly log: string;
}

interface Pass {
  readonly editor: EditorInfo;
  readonly attempts: Attempt[];
}

export interface Subject {
  createHost(timeouts: Timeouts): EditorHost;
  readonly timeouts: Timeouts;
  /** The options to run it with, once it has said which it has. */
  optionsFor(editor: EditorInfo): EditorOptions;
}

async function attempt(host: EditorHost, exercise: Exercise, options: EditorOptions): Promise<Attempt | EditorFailure> {
  const { name, grid, image, mask, interaction, next } = exercise;
  host.takeLog();
  const failure = await host.open({ case: name, seed: 0, grid, image, mask, options });
  if (failure) return failure;
  const edited = await host.edit({ step: 1, mask, interaction, undo: false });
  if (isFailure(edited)) return { ...edited, message: `given ${describe(interaction)}, ${edited.message}` };
  const second = next && (await host.edit({ step: 2, mask: edited.mask, interaction: next, undo: false }));
  if (second && isFailure(second)) return { ...second, message: `given a second step, ${second.message}` };
  return (await host.close()) ?? { ...exercise, edited, second };
}

/** One new process does the exercises in turn, each as a case of its own. */
async function pass(subject: Subject, choose: (accepts: readonly Gesture[]) => Exercise[]): Promise<Pass | Breakdown> {
  const host = subject.createHost(subject.timeouts);
  try {
    const editor = await host.hello();
    if (isFailure(editor)) return { ...editor, log: host.takeLog() };
    const attempts = [];
    for (const exercise of choose(editor.accepts)) {
      const outcome = await attempt(host, exercise, subject.optionsFor(editor));
      if (isFailure(outcome)) return { ...outcome, log: host.takeLog() };
      attempts.push(outcome);
    }
    return { editor, attempts };
  } finally {
    await host.stop();
  }
}

/** Short time-outs find an unflushed answer in seconds. A slow editor may look the same under one, but not under both for the same request. */
async function firstPass(subject: Subject): Promise<Pass | Breakdown> {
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

/** A box or a lasso around something wrong may fairly be answered from the image, whatever the intent. */
function contraryExercises(accepts: readonly Gesture[]): Exercise[] {
  const pointing = accepts.filter((gesture) => gesture !== 'box' && gesture !== 'lasso');
  return exercisesOf(pointing).map(({ interaction, ...exercise }) => ({
    ...exercise,
    interaction: { ...interaction, intent: interaction.intent === 'add' ? 'remove' : 'add' },
  }));
}

function brokenDown(editor: EditorInfo | null, { message, log }: Breakdown): EditorCheck {
  const strayAnswer = /["']type["']\s*:\s*["'](hello|ready|done|refused|closed)["']/.test(log);
  const advice = strayAnswer ? ' Its log holds an answer: each must be JSON, alone on a whole line of stdout.' : '';
  const protocol = `${message[0].toUpperCase()}${message.slice(1).replace(/\.$/, '')}.${advice}`;
  return { editor, passed: false, faults: { protocol }, log };
}

/** One mistake shows in several ways, so a check is made only where what it relies on holds. */
function diagnose(
  first: Attempt[],
  again: Attempt[],
  reordered: Attempt[],
  contrary: Attempt[],
  twoSteps: Attempt[],
  stretched: Attempt[],
): EditorCheck['faults'] {
  const axes = wrongAxes(first);
  const repeatability = unrepeatable(first, again);
  const isolation = repeatability ? undefined : leakedState(first, reordered);
  if (axes) return { axes, repeatability, isolation };
  const effect = noEffect(first);
  if (isolation) return { effect, axes, repeatability, isolation };
  return {
    effect,
    axes,
    spacing: reversedSpacing(stretched),
    intent: ignoredIntent(first, contrary),
    locality: farChange(first) ?? erasedCore(first) ?? lostStep(twoSteps),
    repeatability,
    isolation,
  };
}

export async function runChecks(subject: Subject): Promise<EditorCheck> {
  const first = await firstPass(subject);
  if (isFailure(first)) return brokenDown(null, first);
  const { editor, attempts } = first;
  const again = await pass(subject, (accepts) => [
    ...exercisesOf(accepts),
    ...contraryExercises(accepts),
    ...twoStepExercises(accepts),
  ]);
  if (isFailure(again)) return brokenDown(editor, again);
  const reversed = await pass(subject, (accepts) =>
    [...exercisesOf(accepts), onOtherGrid(exercisesOf(accepts)[0])].reverse(),
  );
  if (isFailure(reversed)) {
    return brokenDown(editor, {
      ...reversed,
      message: `in a process whose first case had another grid, ${reversed.message}`,
    });
  }
  const stretched = await pass(subject, spacingExercises);
  if (isFailure(stretched)) return brokenDown(editor, stretched);
  const further = again.attempts.slice(attempts.length);
  const [contrary, twoSteps] = [further.filter(({ next }) => !next), further.filter(({ next }) => next)];
  const faults = {
    protocol: null,
    ...diagnose(attempts, again.attempts, reversed.attempts.reverse(), contrary, twoSteps, stretched.attempts),
  };
  return { editor, passed: !Object.values(faults).some(Boolean), faults, log: '' };
}
