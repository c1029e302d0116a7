// An editor under metamorphic test. A source is one step of a simulated trial, which the editor is asked afresh.
import { isDeepStrictEqual } from 'node:util';
import { lazy, memoized } from '../../base/collections.js';
import { initialLabels, referenceLabels, type Case } from '../../cases/case.js';
import { isFailure } from '../../editing/host.js';
import { labelMasksOf, stepBefore, type TrialKey } from '../../runs/trial-record.js';
import { simulateTrial, type Trial } from '../../simulation/trial.js';
import { boxAround, joinBoxes, type Box } from '../../volume/box.js';
import { perAxis } from '../../volume/grid.js';
import { mapLabels, maskOfLabel, ONLY_LABEL, sameLabelMasks, type LabelMasks } from '../../volume/label-masks.js';
import { union } from '../../volume/mask-algebra.js';
import { boundingBox, type Mask } from '../../volume/mask.js';
import type { View } from '../../volume/view.js';
import { drawnBox, outlinedErrors } from './carry-stroke.js';
import type { Breach, Subject } from './engine.js';
import type { Findings } from './findings.js';
import { faultIn, followUpOf, type Fault, type FollowUp, type Source, type Tolerances } from './follow-up.js';
import { lengthMm, splitIntoParts, type Part } from './parts.js';
import { ask, editedMask, questionOn, withoutImages, type EditAnswer, type Question } from './question.js';
import type { SourceScene } from './relation.js';
import type { Remark } from './stored.js';
import { distanceToSegmentMm } from './vector.js';

interface EditorProbe extends Trial, Tolerances {
  readonly views: readonly View[];
}

export interface EditorBreach extends Breach, Fault {
  readonly answer: EditAnswer;
  readonly log: string;
}

export interface EditorSubject extends Subject<FollowUp, EditorBreach>, Source {
  /** The follow-up case without its images, where the editor gives the same answer so. */
  leanest(followUp: FollowUp, breach: EditorBreach): Promise<FollowUp>;
}

const PARTS_CHANGED = 2;

interface SplitObject {
  readonly object: Mask;
  parts(): Part[];
}

/** Each label's voxels in the reference or in the initial mask. */
const objectsOf = memoized((theCase: Case) =>
  mapLabels(referenceLabels(theCase), (reference, label) =>
    lazy((): SplitObject => {
      const object = union(reference, maskOfLabel(initialLabels(theCase), label));
      return { object, parts: lazy(() => splitIntoParts(object, theCase.grid)) };
    }),
  ),
);

/** The parts that are nearest to the strokes for their length: a change far from the edit would test nothing. */
function partsNear({ interaction: { strokes }, grid }: Question, parts: readonly Part[]): Part[] {
  const { start, size } = boxAround(strokes.flatMap(({ voxels }) => voxels));
  const middle = perAxis((axis) => (start[axis] + (size[axis] - 1) / 2) * grid.spacingMm[axis]);
  const remoteness = (part: Part): number => distanceToSegmentMm(middle, part.base, part.tip) / lengthMm(part);
  return parts.toSorted((a, b) => remoteness(a) - remoteness(b)).slice(0, PARTS_CHANGED);
}

/** Many editors that can do without an image still read one that is there, so it takes a trial to know. */
async function dependsOnImage(trial: Trial, question: Question, answer: EditAnswer): Promise<boolean> {
  if (!question.image) return false;
  const info = await trial.host.hello();
  if (isFailure(info) || info.needsImage) return true;
  return !isDeepStrictEqual(await ask(trial, withoutImages(question)), answer);
}

const sourceName = (key: TrialKey, step: number): string =>
  `${key.case}, ${key.user} user, seed ${key.seed}, step ${step}`;

function subjectOf(probe: EditorProbe, step: number, source: Source, scene: SourceScene): EditorSubject {
  const { key, theCase, host } = probe;
  const { question, result } = source;
  const name = sourceName(key, step);
  const reference = maskOfLabel(referenceLabels(theCase), question.label);
  const errors = outlinedErrors(question.interaction, editedMask(question), reference, theCase.grid);
  return {
    ...source,
    program: key.editor,
    source: name,
    scene,
    isIdle: sameLabelMasks(result, question.masks),
    make: (changes, family) => followUpOf({ ...source, scene, errors }, changes, family),
    async check(followUp) {
      const answer = await ask(probe, followUp);
      const [log, fault] = [host.takeLog(), faultIn(answer, followUp, source, probe)];
      return fault && { ...fault, symptom: name, answer, log };
    },
    async leanest(followUp, { answer }) {
      const isNeeded = scene.edit?.usesImage || (await dependsOnImage(probe, followUp, answer));
      return isNeeded ? followUp : withoutImages(followUp);
    },
  };
}

function sceneOf({ theCase, key, views }: EditorProbe, { question, result }: Source, usesImage: boolean): SourceScene {
  const { grid, image, masks, label, interaction } = question;
  const boxesOf = (all: LabelMasks): Box[] => [...all.values()].flatMap((each) => boundingBox(each) ?? []);
  const extent = joinBoxes([drawnBox(interaction), ...boxesOf(masks), ...boxesOf(result)]);
  const { object, parts } = (objectsOf(theCase).get(label) as () => SplitObject)();
  const edit = { interaction, extent, views, usesImage };
  return { seed: key.seed, grid, image, object, parts: lazy(() => partsNear(question, parts())), edit };
}

interface EditorSources extends Pick<Findings, 'failures' | 'notes'> {
  readonly subjects: readonly EditorSubject[];
}

/** Simulates a trial, and makes a subject of each of its steps. */
export async function editorSubjects(probe: EditorProbe): Promise<EditorSources> {
  const { key, theCase } = probe;
  const trial = await simulateTrial(probe);
  const masks = labelMasksOf(trial, initialLabels(theCase));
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
    const { label = ONLY_LABEL, interaction } = action;
    const question = questionOn(theCase, { masks: masks[stepBefore(trial, step)], label, interaction });
    const answer = await ask(probe, question);
    if (isFailure(answer)) {
      failures.push(remark(step, `asked on its own, ${answer.message}`, probe.host.takeLog()));
      continue;
    }
    if (sameLabelMasks(answer.masks, question.masks)) notes.push(remark(step, 'the edit changed nothing'));
    const source = { question, result: answer.masks };
    subjects.push(
      subjectOf(probe, step, source, sceneOf(probe, source, await dependsOnImage(probe, question, answer))),
    );
  }
  return { subjects, failures, notes };
}
