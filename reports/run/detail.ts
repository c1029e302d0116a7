// The masks and images within a report. Each part is embedded alone, and may be absent.
import type { Case } from '../../src/cases/case.js';
import type { Place } from '../../src/gate/verdict.js';
import type { StepMeasures } from '../../src/measures/keys.js';
import type { CaseRecord } from '../../src/runs/manifest.js';
import type { TrialRecord } from '../../src/runs/trial-record.js';
import type { Box } from '../../src/volume/box.js';
import type { LabelMasks } from '../../src/volume/label-masks.js';
import type { Mask } from '../../src/volume/mask.js';
import type { ReportData, ReportTrial } from './data.js';

/** What the new editor made of the base's mask and stroke at one step, as `lockstep` saw it. */
export interface Answer extends Place {
  readonly mask: Mask;
  /** Where labels are corrected together: those that the answer changed, or all. */
  readonly labels?: LabelMasks;
  readonly measures: StepMeasures;
}

/** A binary case has the one label ONLY_LABEL. */
export interface LabelDetail extends Pick<Case, 'reference' | 'initial'> {
  readonly label: number;
  readonly name: string;
}

export interface CaseDetail extends Pick<Case, 'grid' | 'fileGrid' | 'ignored'>, Pick<CaseRecord, 'start'> {
  readonly labels: readonly LabelDetail[];
  /** Holds every mask and stroke of the case's trials. */
  readonly box: Box;
}

export const masksByLabel = ({ labels }: CaseDetail, role: 'reference' | 'initial'): LabelMasks =>
  new Map(labels.map((each) => [each.label, each[role]]));

/** Its steps list only the labels that they change. */
export interface TrialDetail extends TrialRecord {
  /** Each with its masks by label, and the command that has the new editor give it. */
  readonly answers: readonly (Pick<Answer, 'step' | 'measures'> & {
    readonly masks: readonly (readonly [label: number, mask: Mask])[];
    readonly replay: string;
  })[];
  /** False for a baseline. */
  readonly hasLogs: boolean;
  /** The command that repeats each step. */
  readonly replays: readonly string[];
}

/** Why a case's image, or its masks too, are not in the report. */
export type Lack = 'size' | 'files' | 'no-images';

/** What the page's code starts from. */
export interface PageData extends ReportData {
  /** In the order of `cases`. */
  readonly lacks: readonly (Lack | null)[];
  /** False where images were kept out on purpose. */
  readonly images: boolean;
  /** The runs to name to `segsim report` for this page. A run that `test` judged finds its baseline by itself. */
  readonly folders: readonly string[];
}

export const DATA_ID = 'report';
export const caseId = ({ cases }: ReportData, name: string): string => `case-${cases.indexOf(name)}`;
export const imageId = ({ cases }: ReportData, name: string): string => `image-${cases.indexOf(name)}`;
export const trialId = ({ id }: ReportTrial): string => `trial-${id}`;
