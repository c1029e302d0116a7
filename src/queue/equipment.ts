// What a worker was started with, and from a job to a trial that uses nothing else.
import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { onFile } from '../base/files.js';
import { InputError, quiet, type Warn } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import { RecentFiles } from '../cases/recent-files.js';
import { given } from '../cases/source.js';
import type { EditorInfo, EditorLaunch } from '../editing/host.js';
import { resolveEditor } from '../editing/spec.js';
import { scriptHash, textHash } from '../editing/script-hash.js';
import type { CaseRecord } from '../runs/manifest.js';
import { reloadCase } from '../runs/reload.js';
import { scriptsHash } from '../user/script.js';
import type { OracleFiles } from '../simulation/oracle-panel.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import { bytesToSimulate, type Job } from '../pool/pool.js';
import type { Stage, TrialOrder } from '../execution/trial-work.js';
import { argumentsHash, toolOf, type NeededFile, type TrialJob } from './messages.js';

/** A scripted user is a folder. */
const hashOf = (path: string): string =>
  onFile(path, () => statSync(path)).isDirectory() ? scriptsHash(path) : textHash(path);

export class Equipment {
  /** Hashes are taken at the start, since that is the code which this process goes on running. */
  private readonly scripts: ReadonlyMap<PlannedEditor, string | undefined>;
  private readonly filesByHash: ReadonlyMap<string, string>;
  private readonly versions = new Map<string, string | null>();
  private recent = new RecentFiles();
  /** The latest cases, oldest first. */
  private readonly stages = new Map<string, Promise<Stage>>();

  constructor(
    readonly editors: readonly PlannedEditor[],
    files: readonly string[],
    private readonly greet: (launch: EditorLaunch) => Promise<EditorInfo>,
    private readonly warn: Warn,
  ) {
    this.scripts = new Map(editors.map((editor) => [editor, scriptHash(editor.launch)]));
    this.filesByHash = new Map(files.map((file) => [hashOf(file), file]));
  }

  /** Refuses a job that this worker would not do exactly as its run's own machine. */
  async accept(job: TrialJob, editor: PlannedEditor): Promise<Job<Stage, TrialOrder>> {
    const { launch, version } = await this.variantOf(editor, job);
    this.requireSameEditor(job, editor, version);
    const user = given({ ...job.order.user, path: this.own(job.userFile) });
    const learned = job.learned === 'paper' ? job.learned : this.own(job.learned);
    const shared = await this.stageOf(job, { learned, graphic: this.own(job.graphic) });
    const task = { ...job.order, user, launch };
    return { shared, task, kind: editor.launch.kind, bytes: bytesToSimulate(shared.theCase) };
  }

  /** A job's options may choose what is started, as the model of a MONAI Label server. */
  private async variantOf(
    editor: PlannedEditor,
    { order }: TrialJob,
  ): Promise<Pick<PlannedEditor, 'launch' | 'version'>> {
    const launch = resolveEditor(editor.spec, '.', { options: order.options });
    if (isDeepStrictEqual(launch, editor.launch)) return editor;
    const key = JSON.stringify(launch);
    if (!this.versions.has(key)) this.versions.set(key, (await this.greet(launch)).version);
    return { launch, version: this.versions.get(key) ?? null };
  }

  /** Where the editor did not start on the run's machine, its version there is not known. */
  private requireSameEditor({ editor: wanted }: TrialJob, editor: PlannedEditor, version: string | null): void {
    const script = this.scripts.get(editor);
    const refuse = (what: string): InputError =>
      new InputError({
        problem: `the editor ${toolOf(editor)} has ${what}`,
        remedy: "Start the worker again with the run's version of it.",
      });
    if (wanted.version !== null && wanted.version !== version) {
      throw refuse(`version ${version}, but the run's has ${wanted.version}`);
    }
    if (script && wanted.scriptHash && script !== wanted.scriptHash) throw refuse("other code than the run's");
    // Arguments may fairly differ, as in the number of a GPU.
    if (wanted.argumentsHash && wanted.argumentsHash !== argumentsHash(editor.launch)) {
      this.warn(`the editor ${toolOf(editor)} has other arguments here than in the run, which records its own.`);
    }
  }

  private own(needed: NeededFile | undefined): string | undefined {
    const file = needed && this.filesByHash.get(needed.hash);
    if (file || !needed) return file;
    const problem = `the run needs ${needed.name}, and nothing that --allow names has its content`;
    throw new InputError({ problem, remedy: 'Start the worker again with --allow PATH.' });
  }

  /** The labels of one scan share one reading of its files. One that no longer fits the run is read again. */
  private load(record: CaseRecord): Promise<Case> {
    return reloadCase(record, quiet, record.source, this.recent).catch(() =>
      reloadCase(record, quiet, record.source, (this.recent = new RecentFiles())),
    );
  }

  /** Each editor's queue goes through the cases at its own pace, so a case is kept for each, and one more. */
  private stageOf({ theCase: record }: TrialJob, oracles: OracleFiles): Promise<Stage> {
    const key = JSON.stringify([record, oracles]);
    const stage = this.stages.get(key) ?? this.load(record).then((theCase) => ({ theCase, oracles }));
    this.stages.delete(key);
    this.stages.set(key, stage);
    stage.catch(() => this.stages.delete(key));
    const [oldest] = this.stages.keys();
    if (this.stages.size > this.editors.length + 1) this.stages.delete(oldest);
    return stage;
  }
}
