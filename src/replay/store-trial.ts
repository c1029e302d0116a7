// One trial as a run folder of its own, so that `replay` can repeat what a probe has found.
import { resolve } from 'node:path';
import { VERSION } from '../base/package.js';
import type { Case } from '../cases/case.js';
import type { CaseSource } from '../cases/source.js';
import { writeVolume } from '../formats/write.js';
import { caseRecordOf, RUN_FORMAT, type RunSettings } from '../runs/manifest.js';
import type { EditorRecord, TrialRecord } from '../runs/trial-record.js';
import { writeManifest, writeMasks, writeTrial } from '../runs/write.js';
import type { UserSpec } from '../user/named.js';
import { USER_RULES_VERSION } from '../user/user.js';

export interface StoredTrial {
  readonly theCase: Case;
  /** Where the case comes from. Without it, the case's volumes are written into the folder. */
  readonly source?: CaseSource;
  readonly editor: EditorRecord;
  readonly user: UserSpec;
  readonly settings: RunSettings;
  readonly trial: TrialRecord;
}

/** As NRRD, which keeps the geometry in double precision. */
function writeCase(folder: string, { name, grid, image, reference, initial }: Case): CaseSource {
  const write = (role: string, volume: Parameters<typeof writeVolume>[1]): string => {
    const file = resolve(folder, `${role}.nrrd`);
    writeVolume(file, volume, grid);
    return file;
  };
  const masks = { reference: write('reference', reference), initial: write('initial', initial) };
  return { name, ...masks, ...(image && { image: write('image', image) }) };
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
    cases: [
      source ? caseRecordOf(named, source) : caseRecordOf({ ...named, fileGrid: named.grid }, writeCase(folder, named)),
    ],
    editors: [{ name: trial.editor, spec, version, options }],
    users: [{ ...user, name: trial.user }],
    seeds: [trial.seed],
    oracles: [],
  });
}
