// An editor under metamorphic test. A source is one step of a simulated trial, which the editor is asked afresh.
import { isDeepStrictEqual } from 'node:util';
import { lazy, memoized } from '../../base/collections.js';
import type { Case } from '../../cases/case.js';
import type { Interaction } from '../../editing/contract.js';
import { isFailure, type Edited, type EditorFailure, type OpenRequest } from '../../editing/host.js';
import { masksOf, stepBefore, type TrialKey } from '../../runs/trial-record.js';
import { simulateTrial, type Trial } from '../../simulation/trial.js';
import { boxAround, joinBoxes } from '../../volume/box.js';
import { perAxis, type Voxel } from '../../volume/grid.js';
import { difference, union } from '../../volume/mask-algebra.js';
import { boundingBox, isEmpty, sameMask, type Mask } from '../../volume/mask.js';
import type { View } from '../../volume/view.js';
import { carryInteraction, drawnBox, outlinedErrors } from './carry-stroke.js';
import { disagreementWith, expectationOf, type Disagreement, type Expectation } from './disagreement.js';
import { changedPicture, type Breach, type Subject } from './engine.js';
import { faultAtFace } from './faces.js';
import type { Findings } from './findings.js';
import { lengthMm, splitIntoParts, type Part } from './parts.js';
import type { SourceScene } from './relation.js';
import type { Remark } from './stored.js';
import { distanceToSegmentMm } from './vector.js';

/** The share of an edit's changed voxels that may be wrong, under an exact relation and under any other. */
export interface Tolerances {
  readonly maxWrongExact: number;
  readonly maxWrong: number;
}

interface EditorProbe extends Trial, Tolerances {
  readonly views: readonly View[];
}

/** One edit, with all that the editor is told. */
export interface Question extends Pick<OpenRequest, 'grid' | 'image' | 'mask'> {
  readonly interaction: Interaction;
}

export interface FollowUp extends Question {
  readonly expectation: Expectation;
  readonly exact: boolean;
  readonly cuts: boolean;
}

export interface EditorBreach extends Breach {
  readonly answer: Edited | EditorFailure;
  readonly log: string;
  /** Where the answer is most wrong; null for a failure. */
  readonly worst: Voxel | null;
}

export interface EditorSubject extends Subject<FollowUp, EditorBreach> {
  readonly question: Question;
  readonly result: Mask;
  /** The follow-up case without its image, where the editor gives the same answer so. */
  leanest(followUp: FollowUp, breach: EditorBreach): Promise<FollowUp>;
}

const PARTS_CHANGED = 2;
/** So few voxels can hang on how one pixel of a resampled stroke was rounded. */
const NEGLIGIBLE_VOXELS = 8;

const objectOf = memoized(({ reference, initial, grid }: Case) => {
  const object = union(reference, initial);
  return { object, parts: lazy(() => splitIntoParts(object, grid)) };
});

/** The parts that are nearest to the strokes for their length: a change far from the edit would test nothing. */
function partsNear({ strokes }: Interaction, theCase: Case): Part[] {
  const { start, size } = boxAround(strokes.flatMap(({ voxels }) => voxels));
  const middle = perAxis((axis) => (start[axis] + (size[axis] - 1) / 2) * theCase.grid.spacingMm[axis]);
  const remoteness = (part: Part): number => distanceToSegmentMm(middle, part.base, part.tip) / lengthMm(part);
  const { parts } = objectOf(theCase);
  return parts()
    .toSorted((a, b) => remoteness(a) - remoteness(b))
    .slice(0, PARTS_CHANGED);
}

async function ask({ host, key, options = {} }: Trial, question: Question): Promise<Edited | EditorFailure> {
  const { grid, image, mask, interaction } = question;
  host.takeLog();
  const notOpened = await host.open({ case: key.case, seed: key.seed, grid, image, mask, options });
  const answer = notOpened ?? (await host.edit({ step: 1, mask, interaction, undo: false }));
  return (await host.close()) ?? answer;
}

/** Many editors that can do without an image still read one that is there, so it takes a trial to know. */
async function dependsOnImage(trial: Trial, question: Question, answer: Edited | EditorFailure): Promise<boolean> {
  if (!question.image) return false;
  const info = await trial.host.hello();
  if (isFailure(info) || info.needsImage) return true;
  return !isDeepStrictEqual(await ask(trial, { ...question, image: null }), answer);
}

function isViolation({ wrongVoxels, changedVoxels }: Disagreement, exact: boolean, limits: Tolerances): boolean {
  if (exact) return wrongVoxels > limits.maxWrongExact * changedVoxels;
  return wrongVoxels > Math.max(limits.maxWrong * changedVoxels, NEGLIGIBLE_VOXELS);
}

const sourceName = (key: TrialKey, step: number): string =>
  `${key.case}, ${key.user} user, seed ${key.seed}, step ${step}`;

function subjectOf(
  probe: EditorProbe,
  step: number,
  question: Question,
  result: Mask,
  scene: SourceScene,
): EditorSubject {
  const { key, theCase, host } = probe;
  const source = sourceName(key, step);
  const errors = outlinedErrors(question.interaction, question.mask, theCase.reference, theCase.grid);
  return {
    program: key.editor,
    source,
    scene,
    isIdle: sameMask(result, question.mask),
    question,
    result,
    make(changes, family) {
      if (!scene.image && changes.every(({ warp, filter, redraw }) => filter && !warp && !redraw)) return null;
      const { grid, image, warp } = changedPicture(scene, changes);
      const expectation = expectationOf(question.mask, result, warp);
      const mask = expectation.before;
      const carried = warp ? carryInteraction({ ...question, errors }, warp, grid, mask) : question.interaction;
      if (!carried) return null;
      const interaction = changes.reduce((current, change) => change.redraw?.(current, grid) ?? current, carried);
      const exact = changes.every((change) => change.exact ?? family === 'exact');
      return { grid, image, mask, interaction, expectation, exact, cuts: changes.some(({ cuts }) => cuts) };
    },
    async check(followUp) {
      const answer = await ask(probe, followUp);
      const breach = { symptom: source, answer, log: host.takeLog() };
      if (isFailure(answer)) return { ...breach, summary: answer.message, worst: null };
      const { expectation, interaction, exact, cuts } = followUp;
      if (cuts) {
        if (answer.refused || isEmpty(followUp.mask) !== isEmpty(question.mask)) return null;
        const fault = faultAtFace(answer.mask, expectation, interaction, difference(question.mask, result));
        return fault && { ...breach, ...fault };
      }
      const found = disagreementWith(answer.mask, expectation, interaction.view, exact);
      if (!isViolation(found, exact, probe)) return null;
      const refusal = answer.refused ? 'the editor refused, so ' : '';
      const summary = `${refusal}${found.wrongVoxels} of ${found.changedVoxels} changed voxels differ`;
      return { ...breach, summary, worst: found.worst };
    },
    async leanest(followUp, { answer }) {
      const isNeeded = scene.edit?.usesImage || (await dependsOnImage(probe, followUp, answer));
      return isNeeded ? followUp : { ...followUp, image: null };
    },
  };
}

function sceneOf(
  { theCase, key, views }: EditorProbe,
  question: Question,
  result: Mask,
  usesImage: boolean,
): SourceScene {
  const { grid, image, mask, interaction } = question;
  const extent = joinBoxes([drawnBox(interaction), ...[mask, result].flatMap((each) => boundingBox(each) ?? [])]);
  const parts = lazy(() => partsNear(interaction, theCase));
  return {
    seed: key.seed,
    grid,
    image,
    object: objectOf(theCase).object,
    parts,
    edit: { interaction, extent, views, usesImage },
  };
}

interface EditorSources extends Pick<Findings, 'failures' | 'notes'> {
  readonly subjects: readonly EditorSubject[];
}

/** Simulates a trial, and makes a subject of each of its steps. */
export async function editorSubjects(probe: EditorProbe): Promise<EditorSources> {
  const { key, theCase } = probe;
  const trial = await simulateTrial(probe);
  const masks = masksOf(trial, theCase.initial);
  const [subjects, failures, notes] = [[] as EditorSubject[], [] as Remark[], [] as Remark[]];
  const remark = (step: number, message: string, log = ''): Remark => ({
    program: key.editor,
    source: sourceName(key, step),
    message: `${message}\n${log}`.trim(),
  });
  if (trial.failure) failures.push(remark(trial.steps.length, trial.failure.message, trial.failure.log));
  else if (trial.steps.length === 1) notes.push(remark(1, `the user made no correction (${trial.stop})`));
  for (const { step, action } of trial.steps) {
    if (!action) continue;
    const { grid, image } = theCase;
    const question = { grid, image, mask: masks[stepBefore(trial, step)], interaction: action.interaction };
    const answer = await ask(probe, question);
    if (isFailure(answer)) {
      failures.push(remark(step, `asked on its own, ${answer.message}`, probe.host.takeLog()));
      continue;
    }
    if (sameMask(answer.mask, question.mask)) notes.push(remark(step, 'the edit changed nothing'));
    const scene = sceneOf(probe, question, answer.mask, await dependsOnImage(probe, question, answer));
    subjects.push(subjectOf(probe, step, question, answer.mask, scene));
  }
  return { subjects, failures, notes };
}
