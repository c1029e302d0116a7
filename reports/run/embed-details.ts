// Fills a report with masks and images, the cases that most need a look first, until its size is used up.
import { groupBy } from '../../src/base/collections.js';
import { InputError, quiet, type Warn } from '../../src/base/input-error.js';
import { sum } from '../../src/base/summary-statistics.js';
import { initialLabels, referenceLabels, type Case } from '../../src/cases/case.js';
import { RecentFiles } from '../../src/cases/recent-files.js';
import type { CaseSource } from '../../src/cases/source.js';
import type { CaseMasks } from '../../src/runs/encoding.js';
import type { CaseRecord } from '../../src/runs/manifest.js';
import type { Run } from '../../src/runs/open.js';
import { reloadCase } from '../../src/runs/reload.js';
import type { Box } from '../../src/volume/box.js';
import { voxelsIn } from '../../src/volume/grid.js';
import { maskOfLabel } from '../../src/volume/label-masks.js';
import { packedIfRagged } from '../../src/volume/packed.js';
import type { Html } from '../page/html.js';
import { contrastAround, imagePart, MOST_IMAGE_VOXELS, surroundings, type ChannelPart } from '../page/scene.js';
import { embed, FOR_IMAGES } from '../page/shell.js';
import type { ReportData, ReportTrial } from './data.js';
import { caseId, imageId, trialId, type CaseDetail, type LabelDetail, type Lack } from './detail.js';
import { labelText } from './labels.js';
import { boxesAround, boxesOf, detailOf, type TrialDetailOptions } from './trial-detail.js';

/** An image is left out rather than thinned below this. */
const FEWEST_IMAGE_VOXELS = 2 ** 19;
/** Of a noisy scan, as it stands in the page. */
const BYTES_PER_VOXEL = 1.5;
const MOST_WARNINGS = 5;

export interface DetailOptions extends TrialDetailOptions {
  /** False leaves all image data out. */
  readonly images?: boolean;
  /** Where cases are now, if their files have moved. */
  readonly sources?: readonly CaseSource[];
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

const labelsOf = (masks: CaseMasks): LabelDetail[] =>
  [...referenceLabels(masks)].map(([label, reference]) => ({
    label,
    name: labelText(label, masks.labels?.names.get(label) ?? ''),
    reference,
    initial: packedIfRagged(maskOfLabel(initialLabels(masks), label)),
  }));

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
  private readonly recent = new RecentFiles();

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
      const { name } = subject.record;
      const masks =
        this.bytes < limit && (this.options.kept?.(name) ?? subject.run.masksOf(name) ?? (await this.reload(subject)));
      if (masks) boxes.set(subject, this.addCase(subject, masks, limit));
    }
    return boxes;
  }

  async addImages(boxes: readonly [Subject, Box][], limit: number): Promise<void> {
    const mostVoxels = voxelsPerImage(
      boxes.flatMap(([{ record }, box]) => record.channels?.map(() => box) ?? box),
      limit - this.bytes,
    );
    for (const [subject, box] of boxes) {
      if (this.bytes >= limit) this.lacks.set(subject.name, 'size');
      const theCase = this.bytes < limit ? await this.reload(subject) : null;
      if (!theCase?.image) continue;
      const cuts = (theCase.channels ?? [{ name: '', image: theCase.image }]).map(({ name, image }): ChannelPart => {
        const cut = imagePart(image, theCase.grid, box, mostVoxels);
        return { name, image: { ...cut, contrast: contrastAround(image, theCase.reference, cut.contrast) } };
      });
      const part = embed(imageId(this.data, subject.name), cuts, FOR_IMAGES);
      this.bytes += part.markup.length;
      if (this.bytes <= limit) this.parts.push(part);
      else this.lacks.set(subject.name, 'size');
    }
  }

  private add(part: Html): void {
    this.parts.push(part);
    this.bytes += part.markup.length;
  }

  private addCase(subject: Subject, masks: CaseMasks, limit: number): Box {
    const labels = labelsOf(masks);
    const boxes = labels.flatMap(({ reference, initial }) => [reference, initial].flatMap(boxesAround));
    const found = new Set(this.data.verdict?.findings.flatMap(({ trial, beside }) => [trial, beside]));
    const need = ({ id, failure }: ReportTrial): number => Number(found.has(id) || failure !== null);
    for (const trial of subject.trials.toSorted((a, b) => need(b) - need(a))) {
      if (this.bytes >= limit) break;
      const detail = detailOf(this.runs[trial.run], trial, this.data, this.options);
      for (const box of boxesOf(detail)) boxes.push(box);
      this.add(embed(trialId(trial), detail));
    }
    const { grid, fileGrid, start } = subject.record;
    const detail: CaseDetail = {
      grid,
      fileGrid,
      start,
      labels,
      ignored: masks.ignored,
      box: surroundings(boxes, grid),
    };
    this.add(embed(caseId(this.data, subject.name), detail));
    return detail.box;
  }

  /** The reason goes to the terminal alone, since it may quote a path or a file's header. */
  private async reload({ name, record }: Subject): Promise<Case | null> {
    const { sources, kept, warn = console.warn } = this.options;
    const source = sources?.find((each) => each.name === record.name);
    try {
      return kept?.(record.name) ?? (await reloadCase(record, quiet, source, this.recent));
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
