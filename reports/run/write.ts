import { writeWhole } from '../../src/base/files.js';
import { counted } from '../../src/base/text-table.js';
import type { Run } from '../../src/runs/open.js';
import { html, type Html } from '../page/html.js';
import { embed, frameBytes, renderPage } from '../page/shell.js';
import { collect } from './collect.js';
import { DATA_ID, type Lack, type PageData } from './detail.js';
import { embedDetails, type DetailOptions } from './embed-details.js';
import type { CollectOptions } from './entries.js';
import { overview } from './overview.js';

export type { Answer } from './detail.js';

const DEFAULT_MAX_MB = 24;
const MOST_STEPS = 250_000;
/** However large the overview is, the worst cases get this share of the size. */
const LEAST_DETAIL_SHARE = 0.25;

export interface ReportOptions extends CollectOptions, DetailOptions {
  /** Masks and images are added until the file has about this size; 24 by default. */
  readonly maxSizeMb?: number;
}

const LACK_NOTES: Record<Lack, (cases: string) => string> = {
  size: (cases) =>
    `To keep this file small, it lacks the image, or the masks too, of ${cases}. All are in the curves and tables, ` +
    'and each failure keeps its cause and the end of its log. `segsim report RUN --case NAME` writes any case in full.',
  files: (cases) =>
    `The files of ${cases} had moved or changed when this report was written, so their images are absent.`,
  'no-images': () => 'This report holds no image data.',
};

const STATIC_NOTE = 'To keep this file small, its charts cannot be zoomed or saved. `--max-size 3` has room for that.';

function notesOn(lacks: readonly (Lack | null)[]): string[] {
  return Object.entries(LACK_NOTES).flatMap(([lack, note]) => {
    const { length } = lacks.filter((each) => each === lack);
    return length > 0 ? [note(counted(length, 'case'))] : [];
  });
}

/** What stands between backticks is set as code. */
const noteMarkup = (note: string): Html =>
  html`<p class="note">${note.split('`').map((part, at) => (at % 2 ? html`<code>${part}</code>` : part))}</p>`;

/** Writes the page on one or more runs. It reads the cases' images again, and does without those that it cannot find. */
export async function writeReport(runs: readonly Run[], file: string, options: ReportOptions = {}): Promise<void> {
  const collected = collect(runs, { mostSteps: MOST_STEPS, ...options });
  const { data, notes } = collected;
  const firstView = html`${overview(collected)}`;
  const maxBytes = 1e6 * (options.maxSizeMb ?? DEFAULT_MAX_MB);
  // Where Plotly would take most of the size that was asked for, the charts stay static.
  const liveCharts = frameBytes('run', true) <= (1 - LEAST_DETAIL_SHARE) * maxBytes;
  const taken =
    frameBytes('run', liveCharts) + Buffer.byteLength(firstView.markup) + embed(DATA_ID, data).markup.length;
  const { parts, lacks } = await embedDetails(
    runs,
    data,
    Math.max(maxBytes - taken, LEAST_DETAIL_SHARE * maxBytes),
    options,
  );
  const folders = (options.answers ? runs.slice(-1) : runs).map(({ folder }) => folder);
  const body = html`<div id="overview">
      <div id="problem"></div>
      ${[...notes, ...notesOn(lacks), ...(liveCharts ? [] : [STATIC_NOTE])].map(noteMarkup)}${firstView}
    </div>
    <div id="case" hidden></div>
    <div id="step" hidden></div>
    ${embed(DATA_ID, { ...data, lacks, images: options.images ?? true, folders } satisfies PageData)}${parts}`;
  const names = data.runs.map(({ name }) => name).join(options.verdict ? ' → ' : ', ');
  const title = `${runs.length > 1 ? 'Runs' : 'Run'} ${names}`;
  writeWhole(file, renderPage({ title, body, script: 'run', liveCharts }));
}
