// What the editor's answers to the exercises show. Each function gives a fault in plain words, or null.
import { groupBy } from '../../base/collections.js';
import { largest } from '../../base/summary-statistics.js';
import { counted } from '../../base/text-table.js';
import { offsetOf, pointOf } from '../../volume/grid.js';
import { difference, intersect, subtract } from '../../volume/mask-algebra.js';
import { hasOffset, isEmpty, sameMask, voxelCount, voxelsOf, type Mask } from '../../volume/mask.js';
import { describe, type ExerciseAnswer, type Attempt } from './attempt.js';
import { findMixUp } from './mix-ups.js';
import { BYSTANDER_CENTRE, core, GRID } from './scan.js';

/** Twice the length of the error, and so beyond any fair estimate of an edit's reach. */
const FAR_MM = 25;

export const AXIS_ADVICE =
  'Voxels are [x, y, z], and x runs fastest in arrays and files, so NumPy indexes them [z, y, x].';

const INTENT_ADVICE = 'The intent "add" makes voxels 1, and "remove" makes them 0.';

/** The first answer that was no refusal. */
const answerOf = ({ edited, second }: Attempt): ExerciseAnswer => (edited.refused && second ? second : edited);

export const changeOf = (attempt: Attempt): Mask => difference(attempt.mask, answerOf(attempt).mask);

export const corrects = (attempt: Attempt): boolean => !isEmpty(intersect(changeOf(attempt), attempt.error));

export function wrongAxes(attempts: readonly Attempt[]): string | null {
  const answered = attempts.filter((attempt) => !isEmpty(changeOf(attempt)));
  const ofMask = findMixUp(
    answered
      .slice(0, 1)
      .map(({ mask, edited }) => ({ voxels: voxelsOf(mask).filter((_, at) => at % 7 === 0), mask: edited.mask })),
  );
  if (ofMask) return `The mask comes back with ${ofMask}. ${AXIS_ADVICE}`;
  // Removing in the wrong place leaves no trace, so only the edits that add can tell.
  const misplaced = answered.filter((attempt) => attempt.interaction.intent === 'add' && !corrects(attempt));
  const ofEdit = findMixUp(
    misplaced.map((attempt) => {
      const { kind, strokes } = attempt.interaction;
      return {
        voxels: kind === 'box' || kind === 'box3d' ? [attempt.middle] : strokes[0].voxels,
        mask: changeOf(attempt),
      };
    }),
  );
  return ofEdit && `The edit lands where the stroke would lie with ${ofEdit}. ${AXIS_ADVICE}`;
}

export function noEffect(attempts: readonly Attempt[]): string | null {
  if (attempts.every((attempt) => answerOf(attempt).refused))
    return 'It refused every edit, so little else could be checked.';
  if (attempts.some(corrects)) return null;
  return 'No edit corrected a voxel of the error that the user pointed at. Is the changed mask the one that is returned?';
}

export function ignoredIntent(attempts: readonly Attempt[], contrary: readonly Attempt[]): string | null {
  for (const attempt of contrary) {
    if (!hasOffset(changeOf(attempt), offsetOf(attempt.middle, GRID.size))) continue;
    const did = attempt.interaction.intent === 'add' ? 'removed' : 'added';
    return `The intent is ignored or reversed: given ${describe(attempt.interaction)}, it ${did} what was marked. ${INTENT_ADVICE}`;
  }
  for (const [kind, own] of groupBy(attempts, ({ interaction }) => interaction.kind)) {
    for (const intent of own.some(corrects) ? ['add', 'remove'] : []) {
      const tried = own.filter(({ interaction, edited }) => interaction.intent === intent && !edited.refused);
      if (tried.length === 0 || tried.some(corrects)) continue;
      const problem = `The intent is ignored, or the edit lands elsewhere: given a ${kind} and asked to ${intent}, it never did.`;
      return `${problem} ${INTENT_ADVICE} An editor that cannot do one refuses it.`;
    }
  }
  return null;
}

/** The second prompt of an exercise without a mask marks empty background, to be left out. */
export function negativeTaken(attempts: readonly Attempt[]): string | null {
  const isMarked = ({ mask }: ExerciseAnswer): boolean => hasOffset(mask, offsetOf(BYSTANDER_CENTRE, GRID.size));
  const { next } = attempts.find(({ edited, second }) => second && isMarked(second) && !isMarked(edited)) ?? {};
  return next
    ? `The intent is ignored or reversed: given ${describe(next)}, it added what was marked. ${INTENT_ADVICE}`
    : null;
}

export function farChange(attempts: readonly Attempt[]): string | null {
  for (const attempt of attempts) {
    const points = attempt.interaction.strokes.flatMap((stroke) => stroke.points_mm);
    const distancesMm = voxelsOf(changeOf(attempt)).map((voxel) => {
      const [l, p, s] = pointOf(voxel, GRID);
      return Math.min(...points.map((point) => Math.hypot(point[0] - l, point[1] - p, point[2] - s)));
    });
    const far = distancesMm.filter((mm) => mm > FAR_MM);
    if (far.length === 0) continue;
    return (
      `Given ${describe(attempt.interaction)}, it changed ${counted(far.length, 'voxel')} far from the stroke, ` +
      `up to ${Math.round(largest(far))} mm away, where the mask was right. The result is the whole new mask: ` +
      'keep the old one outside the edit, other objects included. A tool that works from its prompts alone says ' +
      '"takes_mask: false" (takesMask in a module).'
    );
  }
  return null;
}

export function erasedCore(attempts: readonly Attempt[]): string | null {
  const lost = ({ edited }: Attempt): number => voxelCount(subtract(core(), edited.mask));
  const attempt = attempts.find((each) => each.interaction.intent === 'add' && lost(each) > 0);
  if (!attempt) return null;
  const problem = `Given ${describe(attempt.interaction)}, it erased ${counted(lost(attempt), 'voxel')} deep inside the object.`;
  return `${problem} The result is the whole new mask: keep the old one outside the edit.`;
}

export function lostStep(attempts: readonly Attempt[]): string | null {
  const isLost = (attempt: Attempt): boolean =>
    corrects(attempt) && attempt.second !== undefined && isEmpty(intersect(attempt.error, attempt.second.mask));
  if (!attempts.some(isLost)) return null;
  return 'A second edit, far away, undid the first. Edit the mask that comes with each edit, not the one from "open".';
}

/** The first exercise that two passes, listed in the same order, answered differently. */
function disagreement(first: readonly Attempt[], second: readonly Attempt[]): string | null {
  const at = first.findIndex((attempt, index) => !sameMask(answerOf(attempt).mask, answerOf(second[index]).mask));
  if (at < 0) return null;
  const voxels = voxelCount(difference(answerOf(first[at]).mask, answerOf(second[at]).mask));
  return `${describe(first[at].interaction)} gave masks that differ in ${counted(voxels, 'voxel')}`;
}

export function unrepeatable(first: readonly Attempt[], again: readonly Attempt[]): string | null {
  const found = disagreement(first, again);
  return (
    found && `Results do not repeat: in two new processes, ${found}. Draw all random numbers from the case's seed.`
  );
}

export function leakedState(first: readonly Attempt[], reordered: readonly Attempt[]): string | null {
  const found = disagreement(first, reordered);
  const advice = 'Forget strokes, geometry and random generators whenever a case is opened.';
  return found && `State survives into the next case: after different earlier cases, ${found}. ${advice}`;
}
