import type { Warn } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import { textHash } from '../editing/script-hash.js';
import type { CaseSituation } from '../measures/assess-case.js';
import { sha256, type OracleRecord } from '../runs/manifest.js';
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

export async function loadPanel({ learned, graphic }: OracleFiles, warn: Warn): Promise<OraclePanel> {
  const records: OracleRecord[] = [];
  const judges: OraclePanel['against'][] = [];
  if (learned) {
    const model = (await import('../oracles/learned/model.js')).readOracle(learned, warn);
    const { acceptor } = await import('../oracles/learned/consistency.js');
    records.push({ kind: 'learned', hash: sha256(JSON.stringify(model)) });
    judges.push(({ reference, grid }) => {
      const accepts = acceptor(model, reference, grid);
      return ({ mask }) => ({ accepted: accepts(mask) });
    });
  }
  if (graphic) {
    const judge = await (await import('../oracles/graphic/judge.js')).loadGraphicJudge(graphic, warn);
    records.push({ kind: 'graphic', hash: sha256(judge.files.map(textHash).join()), threshold: judge.threshold });
    judges.push(({ reference, grid }) => {
      const verdictOn = judge.against(reference, grid);
      return ({ mask }) => {
        const { pass, distance } = verdictOn(mask);
        return { accepted: pass, oracleDistance: distance };
      };
    });
  }
  return {
    records,
    against(theCase) {
      const ready = judges.map((against) => against(theCase));
      return (situation) =>
        ready
          .map((judge) => judge(situation))
          .reduce((all, one) => ({ ...all, ...one, accepted: (all.accepted ?? true) && one.accepted }), {});
    },
  };
}
