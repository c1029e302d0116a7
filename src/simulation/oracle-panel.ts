import { memoized } from '../base/collections.js';
import type { Warn } from '../base/input-error.js';
import { largest } from '../base/summary-statistics.js';
import { referenceLabels, type Case } from '../cases/case.js';
import { textHash } from '../editing/script-hash.js';
import type { CaseSituation } from '../measures/assess-case.js';
import { sha256, type OracleRecord } from '../runs/manifest.js';
import { asOnlyLabel, mapLabels, maskOfLabel, type LabelMasks } from '../volume/label-masks.js';
import { isEmpty } from '../volume/mask.js';
import type { Opinion } from './trial-recorder.js';

/** The files of a run's oracles, as absolute paths. A learned one may also be `paper`. */
export interface OracleFiles {
  readonly learned?: string;
  readonly graphic?: string;
}

export interface OraclePanel {
  readonly records: readonly OracleRecord[];
  /** A mask is accepted where every oracle accepts it. Without oracles there is no opinion. */
  against(theCase: Case): (situation: CaseSituation) => Opinion;
}

type Judge = OraclePanel['against'];

/** The masks without their ignored voxels. */
const scoredMasks = ({ labels, mask }: CaseSituation): LabelMasks =>
  labels ? mapLabels(labels, (each) => each.mask) : asOnlyLabel(mask);

async function learnedJudge(file: string, warn: Warn): Promise<[OracleRecord, Judge]> {
  const model = (await import('../oracles/learned/model.js')).readOracle(file, warn);
  const { acceptor } = await import('../oracles/learned/in-simulation.js');
  const judge: Judge = (theCase) => {
    const accepts = acceptor(model, referenceLabels(theCase), theCase.grid);
    return (situation) => ({ accepted: accepts(scoredMasks(situation)) });
  };
  return [{ kind: 'learned', hash: sha256(JSON.stringify(model)) }, judge];
}

/** In a label map each of the reference's labels has to pass, and the distance is the largest of theirs. */
async function graphicJudge(file: string, warn: Warn): Promise<[OracleRecord, Judge]> {
  const oracle = await (await import('../oracles/graphic/judge.js')).loadGraphicJudge(file, warn);
  const judge: Judge = (theCase) => {
    const byLabel = [...referenceLabels(theCase)]
      .filter(([, reference]) => !isEmpty(reference))
      .map(([label, reference]) => ({ label, gradeOf: memoized(oracle.against(reference, theCase.grid)) }));
    return (situation) => {
      const masks = scoredMasks(situation);
      const grades = byLabel.map(({ label, gradeOf }) => gradeOf(maskOfLabel(masks, label)));
      return {
        accepted: grades.every(({ pass }) => pass),
        oracleDistance: largest(grades.map(({ distance }) => distance)),
      };
    };
  };
  return [{ kind: 'graphic', hash: sha256(oracle.files.map(textHash).join()), threshold: oracle.threshold }, judge];
}

export async function loadPanel({ learned, graphic }: OracleFiles, warn: Warn): Promise<OraclePanel> {
  const members = [
    ...(learned ? [await learnedJudge(learned, warn)] : []),
    ...(graphic ? [await graphicJudge(graphic, warn)] : []),
  ];
  return {
    records: members.map(([record]) => record),
    against(theCase) {
      const ready = members.map(([, judge]) => judge(theCase));
      return (situation) =>
        ready
          .map((opinionOn) => opinionOn(situation))
          .reduce((all, one) => ({ ...all, ...one, accepted: (all.accepted ?? true) && one.accepted }), {});
    },
  };
}
