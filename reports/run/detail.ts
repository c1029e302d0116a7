// The masks and images within a report. Each part is embedded alone, and may be absent.
import type { Case } from '../../src/cases/case.js';
import type { Place } from '../../src/gate/verdict.js';
import type { StepMeasures } from '../../src/measures/keys.js';
import type { TrialRecord } from '../../src/runs/trial-record.js';
import type { Box } from '../../src/volume/box.js';
import type { Mask } from '../../src/volume/mask.js';
import type { ReportData, ReportTrial } from './data.js';

/** What the new editor made of the base's mask and stroke at one step, as `lockstep` saw it. */
export interface Answer extends Place {
  readonly mask: Mask;
  readonly measures: StepMeasures;
}

export interface CaseDetail extends Pick<Case, 'grid' | 'fileGrid' | 'reference' | 'initial'> {
  /** Holds every mask and stroke of the case's trials. */
  readonly box: Box;
}

export interface TrialDetail extends TrialRecord {
  /** Each with the command that has the new editor give it. */
  readonly answers: readonly (Answer & { readonly replay: string })[];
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
}

export const DATA_ID = 'report';
export const caseId = ({ cases }: ReportData, name: string): string => `case-${cases.indexOf(name)}`;
export const imageId = ({ cases }: ReportData, name: string): string => `image-${cases.indexOf(name)}`;
export const trialId = ({ id }: ReportTrial): string => `trial-${id}`;
