// A person's trials in a run folder. One of them is open in its editor at a time.
import { range } from '../../base/collections.js';
import { InputError } from '../../base/input-error.js';
import type { Hosts } from '../../editing/hosts.js';
import type { RunWriter } from '../../execution/run-writer.js';
import { caseAssessor } from '../../measures/assess-case.js';
import { trialAt, trialCount, trialKeyAt } from '../../runs/manifest.js';
import { openRun, type Run } from '../../runs/open.js';
import { writeTables } from '../../runs/tables.js';
import { packTrial } from '../../runs/write.js';
import type { JudgedSituation } from '../../simulation/trial-recorder.js';
import type { Prepared } from '../../suites/prepare.js';
import type { LabelMasks } from '../../volume/label-masks.js';
import { Correction } from './correction.js';

export type TrialState = 'new' | 'begun' | 'finished';

/** The tables are made from all trials, so they are written in a pause. */
const TABLES_AFTER_MS = 1000;

export class Sitting {
  readonly states: TrialState[];
  private readonly run: Run;
  private current?: { readonly index: number; readonly correction: Correction };
  private tables?: NodeJS.Timeout;

  constructor(
    readonly prepared: Prepared,
    private readonly hosts: Hosts,
    private readonly writer: RunWriter,
    folder: string,
  ) {
    this.run = openRun(folder);
    this.states = range(trialCount(prepared.manifest)).map(() => 'new');
    for (const index of this.run.finished())
      this.states[index] = this.run.trialAt(index).stop === 'finished' ? 'finished' : 'begun';
  }

  /** The trial that is open, or else the first that was begun, or else the first that is left. */
  get usualTrial(): number {
    const firsts = (['begun', 'new'] as const).map((state) => this.states.indexOf(state));
    return this.current?.index ?? firsts.find((index) => index >= 0) ?? 0;
  }

  async correction(index: number): Promise<Correction> {
    if (this.current?.index === index) return this.current.correction;
    if (!this.states[index]) throw new InputError({ problem: 'there is no such case', remedy: 'Reload the page.' });
    await this.leave();
    const { plan, manifest, panel } = this.prepared;
    const [at, key] = [trialAt(manifest, index), trialKeyAt(manifest, index)];
    const theCase = await this.writer.takeCase(at.case);
    const [measure, judge] = [caseAssessor(theCase, plan.settings), await panel.against(theCase)];
    function assess(masks: LabelMasks): JudgedSituation {
      const situation = measure(masks);
      return { ...situation, opinion: judge?.(situation) ?? {} };
    }
    const { launch, options } = plan.editors[at.editor];
    const editor = { host: this.hosts.of(launch), options };
    const correction = new Correction({ key, theCase, editor, assess }, this.run.trial(key));
    await correction.open();
    // The first measuring of a case takes longest, and the first stroke should not wait for it.
    if (this.states[index] !== 'new') assess(correction.masks);
    this.current = { index, correction };
    return correction;
  }

  save(index: number, correction: Correction): void {
    this.writer.record(index, packTrial(correction.record));
    this.states[index] = correction.isFinished ? 'finished' : 'begun';
    clearTimeout(this.tables);
    this.tables = setTimeout(() => this.writeTables(), TABLES_AFTER_MS);
  }

  async end(): Promise<void> {
    clearTimeout(this.tables);
    await this.leave();
  }

  private async leave(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.correction.place.editor.host.close();
  }

  private writeTables(): void {
    try {
      writeTables(this.run);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.hosts.warn(error.message);
    }
  }
}
