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
import { asOnlyLabel } from '../../volume/label-masks.js';
import { difference } from '../../volume/mask-algebra.js';
import { isEmpty, maskOfVoxels, voxelCount, type Mask } from '../../volume/mask.js';
import type { EditorBreach, FollowUp } from './editor-subject.js';

/** The trial that a violation comes from. */
export interface Origin extends Pick<StoredTrial, 'user' | 'settings'> {
  readonly key: TrialKey;
  readonly editor: PlannedEditor;
}

/** Stores a run of one step whose reference is the expected result, and gives the command that replays it. */
export function storeEdit(folder: string, origin: Origin, followUp: FollowUp, { answer, log }: EditorBreach): string {
  const { key, editor, user, settings } = origin;
  const { grid, image, mask, interaction } = followUp;
  const { expected } = followUp.expectation;
  // A case cannot have an empty reference.
  const reference = isEmpty(expected) ? maskOfVoxels(interaction.strokes[0].voxels, grid.size) : expected;
  const theCase = { name: key.case, grid, fileGrid: grid, image, reference, initial: mask };

  const logs = ['', log];
  const recorder = new TrialRecorder(theCase, () => logs.shift() ?? '');
  const measure = caseAssessor(theCase, settings);
  const assess = (each: Mask): JudgedSituation => ({ ...measure(asOnlyLabel(each)), opinion: {} });
  const errorVoxels = voxelCount(difference(mask, expected));
  const move = { interaction, errorVoxels, undo: false, reasons: { errors: [], slices: [] } };
  recorder.step(assess(mask));
  if (isFailure(answer)) recorder.failure(answer, move);
  else
    recorder.step(assess(answer.mask), {
      move,
      given: asOnlyLabel(mask),
      edited: { ...answer, masks: asOnlyLabel(answer.mask), editorMs: 0 },
    });

  const stop = isFailure(answer) ? answer.failure : 'step-limit';
  const trial = { ...key, steps: recorder.steps, stop, failure: recorder.failed } as const;
  storeTrial(folder, { theCase, editor, user, settings: { ...settings, steps: 1 }, trial });
  return replayCommand(placeOf(key, 1), { run: folder, flags: editorFlags(editor) });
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
