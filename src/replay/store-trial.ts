// One trial as a run folder of its own, so that `replay` can repeat what a probe has found.
import { resolve } from 'node:path';
import { VERSION } from '../base/package.js';
import { initialLabels, referenceLabels, type Case } from '../cases/case.js';
import { imageFields } from '../cases/channels.js';
import { given, type CaseSource } from '../cases/source.js';
import { writeVolume } from '../formats/write.js';
import { caseRecordOf, RUN_FORMAT, type RunSettings } from '../runs/manifest.js';
import type { EditorRecord, TrialRecord } from '../runs/trial-record.js';
import { writeManifest, writeMasks, writeTrial } from '../runs/write.js';
import type { UserSpec } from '../user/named.js';
import { USER_RULES_VERSION } from '../user/user.js';
import type { Image } from '../volume/image.js';
import { moveImage } from '../volume/move.js';
import { writeLabelFile } from './label-file.js';

export interface StoredTrial {
  readonly theCase: Case;
  /** Where the case comes from. Without it, the case's volumes are written into the folder, on its `fileGrid`. */
  readonly source?: CaseSource;
  readonly editor: EditorRecord;
  readonly user: UserSpec;
  readonly settings: RunSettings;
  readonly trial: TrialRecord;
}

/** As NRRD, which keeps the geometry in double precision. */
function writeCase(folder: string, theCase: Case): CaseSource {
  const { name, grid, fileGrid, image, channels, labels, labelName } = theCase;
  function written(stem: string, write: (file: string) => void): string {
    const file = resolve(folder, `${stem}.nrrd`);
    write(file);
    return file;
  }
  const imageFile = (stem: string, voxels: Image): string =>
    written(stem, (file) => writeVolume(file, moveImage(voxels, grid, fileGrid), fileGrid));
  const named = channels?.map((channel, i) => ({ name: channel.name, image: imageFile(`image-${i}`, channel.image) }));
  return given({
    name,
    reference: written('reference', (file) => writeLabelFile(file, referenceLabels(theCase), grid, fileGrid)),
    initial: written('initial', (file) => writeLabelFile(file, initialLabels(theCase), grid, fileGrid)),
    ...(named ? imageFields(named) : image && { image: imageFile('image', image) }),
    together: labels && [...labels.names].map(([label, name]) => ({ label, name })),
    labelName,
  });
}

export function storeTrial(folder: string, { theCase, source, editor, user, settings, trial }: StoredTrial): void {
  const named = { ...theCase, name: trial.case };
  const { spec, version, options } = editor;
  writeMasks(folder, 0, theCase);
  writeTrial(folder, 0, trial);
  writeManifest(folder, {
    format: RUN_FORMAT,
    versions: { segsim: VERSION, user: USER_RULES_VERSION },
    settings,
    cases: [caseRecordOf(named, source ?? writeCase(folder, named))],
    editors: [{ name: trial.editor, spec, version, options }],
    users: [{ ...user, name: trial.user }],
    seeds: [trial.seed],
    oracles: [],
  });
}
