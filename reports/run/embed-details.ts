// Fills a report with masks and images, the cases that most need a look first, until its size is used up.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { groupBy, range } from '../../src/base/collections.js';
import { InputError, type Warn } from '../../src/base/input-error.js';
import { sum } from '../../src/base/summary-statistics.js';
import type { Case } from '../../src/cases/case.js';
import type { CaseSource } from '../../src/cases/source.js';
import { replayCommand } from '../../src/gate/replay-command.js';
import { placeOf, type Finding } from '../../src/gate/verdict.js';
import { masksFile } from '../../src/runs/layout.js';
import type { CaseRecord } from '../../src/runs/manifest.js';
import type { Run } from '../../src/runs/open.js';
import type { Action } from '../../src/runs/trial-record.js';
import { reloadCase } from '../../src/runs/reload.js';
import { boxAround, type Box } from '../../src/volume/box.js';
import { voxelsIn } from '../../src/volume/grid.js';
import { boundingBox } from '../../src/volume/mask.js';
import type { Html } from '../page/html.js';
import { contrastAround, imagePart, MOST_IMAGE_VOXELS, surroundings } from '../page/scene.js';
import { embed, FOR_IMAGES } from '../page/shell.js';
import { finalStep, type ReportData, type ReportTrial } from './data.js';
import { caseId, imageId, trialId, type Answer, type CaseDetail, type Lack, type TrialDetail } from './detail.js';

/** An image is left out rather than thinned below this. */
const FEWEST_IMAGE_VOXELS = 2 ** 19;
/** Of a noisy scan, as it stands in the page. */
const BYTES_PER_VOXEL = 1.5;
const MOST_WARNINGS = 5;

export interface DetailOptions {
  /** False leaves all image data out. */
  readonly images?: boolean;
  /** For the places of `lockstep` findings. */
  readonly answers?: readonly Answer[];
  /** Where cases are now, if their files have moved. */
  readonly sources?: readonly CaseSource[];
  /** For the commands that repeat a step of a baseline, which need to find its inputs. */
  readonly suite?: string;
  /** A case that is still in memory, and need not be read again. */
  readonly kept?: (name: string) => Case | undefined;
  readonly warn?: Warn;
}

/** A case of the report. */
interface Subject {
  readonly name: string;
  readonly trials: readonly ReportTrial[];
  /** The last run that has it, and that run's record of it. */
  readonly run: Run;
  readonly record: CaseRecord;
}

/** The page has no use for a stroke's points in mm. */
function slimAction(action: Action | null): Action | null {
  if (!action) return null;
  const strokes = action.interaction.strokes.map((stroke) => ({ ...stroke, points_mm: [] }));
  return { ...action, interaction: { ...action.interaction, strokes } };
}

function boxesOf({ steps, failure, answers }: TrialDetail): Box[] {
  const masks = [...steps.map(({ change }) => change), ...answers.map(({ mask }) => mask)];
  const strokes = [...steps, failure].flatMap((step) => step?.action?.interaction.strokes ?? []);
  return [...masks.flatMap((mask) => boundingBox(mask) ?? []), ...strokes.map(({ voxels }) => boxAround(voxels))];
}

/** The most voxels per image at which all fit into `bytes`: small ones stay whole, and large ones share the rest. */
function voxelsPerImage(boxes: readonly Box[], bytes: number): number {
  const sizes = boxes.map(({ size }) => voxelsIn(size));
  let most = MOST_IMAGE_VOXELS;
  const bytesAt = (limit: number): number => BYTES_PER_VOXEL * sum(sizes.map((size) => Math.min(size, limit)));
  while (most > FEWEST_IMAGE_VOXELS && bytesAt(most) > bytes) most *= 0.9;
  return most;
}

class Details {
  readonly parts: Html[] = [];
  readonly lacks = new Map<string, Lack>();
  private bytes = 0;
  private unread = 0;

  constructor(
    private readonly runs: readonly Run[],
    private readonly data: ReportData,
    private readonly options: DetailOptions,
  ) {}

  /** Adds masks while the details stay within `limit` bytes, and gives the box of each case that it added. */
  async addMasks(subjects: readonly Subject[], limit: number): Promise<Map<Subject, Box>> {
    const boxes = new Map<Subject, Box>();
    for (const subject of subjects) {
      if (this.bytes >= limit) this.lacks.set(subject.name, 'size');
      const masks = this.bytes < limit && (subject.run.masksOf(subject.record.name) ?? (await this.reload(subject)));
      if (masks) boxes.set(subject, this.addCase(subject, masks, limit));
    }
    return boxes;
  }

  async addImages(boxes: readonly [Subject, Box][], limit: number): Promise<void> {
    const mostVoxels = voxelsPerImage(
      boxes.map(([, box]) => box),
      limit - this.bytes,
    );
    for (const [subject, box] of boxes) {
      if (this.bytes >= limit) this.lacks.set(subject.name, 'size');
      const theCase = this.bytes < limit ? await this.reload(subject) : null;
      if (!theCase?.image) continue;
      const cut = imagePart(theCase.image, theCase.grid, box, mostVoxels);
      const contrast = contrastAround(theCase.image, theCase.reference, cut.contrast);
      const part = embed(imageId(this.data, subject.name), { ...cut, contrast }, FOR_IMAGES);
      this.bytes += part.markup.length;
      if (this.bytes <= limit) this.parts.push(part);
      else this.lacks.set(subject.name, 'size');
    }
  }

  private add(part: Html): void {
    this.parts.push(part);
    this.bytes += part.markup.length;
  }

  private addCase(subject: Subject, { reference, initial }: Pick<Case, 'reference' | 'initial'>, limit: number): Box {
    const boxes = [reference, initial].flatMap((mask) => boundingBox(mask) ?? []);
    for (const trial of subject.trials) {
      if (this.bytes >= limit) break;
      const detail = this.detailOf(trial);
      for (const box of boxesOf(detail)) boxes.push(box);
      this.add(embed(trialId(trial), detail));
    }
    const { grid, fileGrid } = subject.record;
    const detail: CaseDetail = { grid, fileGrid, reference, initial, box: surroundings(boxes, grid) };
    this.add(embed(caseId(this.data, subject.name), detail));
    return detail.box;
  }

  private detailOf(trial: ReportTrial): TrialDetail {
    const run = this.runs[trial.run];
    const { steps, failure, ...rest } = run.trialAt(trial.index);
    const { findings = [], improvements = [] } = this.data.verdict ?? {};
    const own = [...findings, ...improvements].filter((finding) => finding.trial === trial.id);
    const isAnswerTo = (answer: Answer, { check, example }: Finding): boolean =>
      check === 'lockstep' && isDeepStrictEqual(placeOf(answer, answer.step), example);
    const { suite, answers = [] } = this.options;
    const isBaseline = !existsSync(masksFile(run.folder, 0));
    const flags = isBaseline && suite !== undefined ? ['--suite', suite] : [];
    // A finding's own command knows more, such as the suite and the editor under test.
    const replayOf = (step: number): string =>
      own.find(({ check, example }) => check !== 'lockstep' && example?.step === step)?.replay ??
      replayCommand(placeOf(trial.key, step), { run: run.folder, flags });
    return {
      ...rest,
      steps: steps.map((step) => ({ ...step, action: slimAction(step.action) })),
      failure: failure && { ...failure, action: slimAction(failure.action) },
      answers: answers.flatMap((answer) => {
        const replay = own.find((finding) => isAnswerTo(answer, finding))?.replay;
        return replay ? { ...answer, replay } : [];
      }),
      hasLogs: !isBaseline,
      replays: range(finalStep(trial) + 1).map(replayOf),
    };
  }

  /** The reason goes to the terminal alone, since it may quote a path or a file's header. */
  private async reload({ name, record }: Subject): Promise<Case | null> {
    const { sources, kept, warn = console.warn } = this.options;
    const source = sources?.find((each) => each.name === record.name);
    try {
      return kept?.(record.name) ?? (await reloadCase(record, () => undefined, source));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const [{ file, problem }] = error.problems;
      const cause = file === undefined ? problem : `${file}: ${problem}`;
      if (++this.unread <= MOST_WARNINGS) warn(`the report lacks the image of case "${name}": ${cause}.`);
      if (this.unread === MOST_WARNINGS + 1) warn('the same goes for more cases; the report counts them.');
      this.lacks.set(name, 'files');
      return null;
    }
  }
}

/** Where there are images, masks get at most half of `limit`, in bytes. */
export async function embedDetails(
  runs: readonly Run[],
  data: ReportData,
  limit: number,
  options: DetailOptions,
): Promise<{ parts: Html[]; lacks: (Lack | null)[] }> {
  const byCase = groupBy(data.trials, (trial) => trial.case);
  const subjects = data.cases.map((name): Subject => {
    const trials = byCase.get(name) ?? [];
    const { run, key } = trials[trials.length - 1];
    return { name, trials, run: runs[run], record: runs[run].caseNamed(key.case) };
  });
  const hasImage = ({ record }: Subject): boolean => record.hashes.image !== null;
  const withImages = options.images !== false && subjects.some(hasImage);
  const details = new Details(runs, data, options);
  const boxes = [...(await details.addMasks(subjects, withImages ? limit / 2 : limit))].filter(([each]) =>
    hasImage(each),
  );
  if (withImages) await details.addImages(boxes, limit);
  else for (const [{ name }] of boxes) details.lacks.set(name, 'no-images');
  return { parts: details.parts, lacks: data.cases.map((name) => details.lacks.get(name) ?? null) };
}
