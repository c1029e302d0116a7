// A violation as files from which it can be repeated.
import { join } from 'node:path';
import { encode } from 'fast-png';
import { join as commandLine } from 'shlex';
import { writeWhole } from '../../base/files.js';
import { isFailure } from '../../editing/host.js';
import { csvText } from '../../formats/table.js';
import { writeVolume } from '../../formats/write.js';
import { editorFlags, replayCommand } from '../../gate/replay-command.js';
import { storeTrial, type StoredTrial } from '../../replay/store-trial.js';
import { placeOf } from '../../gate/verdict.js';
import { caseAssessor } from '../../measures/assess-case.js';
import type { TrialKey } from '../../runs/trial-record.js';
import type { PlannedEditor } from '../../suites/plan-editors.js';
import { TrialRecorder, type JudgedSituation } from '../../simulation/trial-recorder.js';
import { plainGrid } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import { anyLabel, differingVoxels, mapLabels, withLabel, type LabelMasks } from '../../volume/label-masks.js';
import { isEmpty, maskOfVoxels, voxelCount } from '../../volume/mask.js';
import type { EditorBreach } from './editor-subject.js';
import { inFileOrder, type FollowUp, type Source, type Tolerances } from './follow-up.js';
import { caseOf, withoutImages, type EditAnswer, type Question } from './question.js';
import { sourceFolder, writeViolation } from './violation-file.js';

/** The trial that a violation comes from. */
export interface Origin extends Pick<StoredTrial, 'user' | 'settings'> {
  readonly key: TrialKey;
  readonly editor: PlannedEditor;
}

/** Stores one edit as a run of one step, whose reference is the answer that is expected. */
function storeStep(
  folder: string,
  origin: Origin,
  question: Question,
  expected: LabelMasks,
  answer: EditAnswer,
  log = '',
): void {
  const { key, editor, user, settings } = origin;
  const { grid, masks, names, label, interaction } = question;
  // A case cannot have an empty reference.
  const drawn = maskOfVoxels(interaction.strokes[0].voxels, grid.size);
  const theCase = caseOf(
    question,
    key.case,
    isEmpty(anyLabel(expected)) ? withLabel(expected, label, drawn) : expected,
  );

  const logs = ['', log];
  const recorder = new TrialRecorder(theCase, () => logs.shift() ?? '');
  const measure = caseAssessor(theCase, settings);
  const assess = (each: LabelMasks): JudgedSituation => ({ ...measure(each), opinion: {} });
  const errorVoxels = voxelCount(differingVoxels(masks, expected));
  const move = { interaction, errorVoxels, undo: false, reasons: { errors: [], slices: [] }, ...(names && { label }) };
  recorder.step(assess(masks));
  if (isFailure(answer)) recorder.failure(answer, move);
  else recorder.step(assess(answer.masks), { move, given: masks, edited: { ...answer, editorMs: 0 } });

  const stop = isFailure(answer) ? answer.failure : 'step-limit';
  const trial = { ...key, steps: recorder.steps, stop, failure: recorder.failed } as const;
  storeTrial(folder, { theCase, editor, user, settings: { ...settings, steps: 1 }, trial });
}

interface FoundEdit {
  readonly source: Source;
  readonly change: string;
  readonly followUp: FollowUp;
  readonly breach: EditorBreach;
}

/** Stores the changed edit and its source, and gives the command that says whether the violation is still there. */
export function storeEdit(folder: string, origin: Origin, found: FoundEdit, limits: Tolerances): string {
  const { source, change, followUp, breach } = found;
  const expected = mapLabels(followUp.expectations, (each) => each.expected);
  storeStep(folder, origin, followUp, expected, breach.answer, breach.log);
  const { question, result } = source;
  const unchanged = {
    ...(followUp.image ? question : withoutImages(question)),
    fileGrid: inFileOrder(question.grid, question),
  };
  storeStep(sourceFolder(folder), origin, unchanged, result, { masks: result, refused: false });
  writeViolation(folder, change, followUp, limits);
  return replayCommand(placeOf(origin.key, 1), { run: folder, flags: editorFlags(origin.editor) });
}

/** Writes a picture as PNG or, where that cannot hold its values, as NRRD. Gives the file's name. */
export function writePicture(folder: string, stem: string, { size, data }: Image): string {
  const isBytes = data instanceof Uint8Array;
  const name = `${stem}.${isBytes ? 'png' : 'nrrd'}`;
  if (isBytes) writeWhole(join(folder, name), encode({ width: size[0], height: size[1], data, channels: 1 }));
  else writeVolume(join(folder, name), { size, data }, plainGrid(size));
  return name;
}

/** Stores a picture with a table that names its right label, and gives the command that has it read again. */
export function storePicture(folder: string, spec: string, image: Image, label: string): string {
  const [picture, table] = [writePicture(folder, 'picture', image), join(folder, 'pictures.csv')];
  writeWhole(
    table,
    csvText([
      ['image', 'label', 'required'],
      [picture, label, 'yes'],
    ]),
  );
  return commandLine(['segsim', 'metamorph', table, '--classifier', spec, '--relations', 'repeat']);
}
