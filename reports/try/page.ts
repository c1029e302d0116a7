import { html } from '../page/html.js';
import { renderPage } from '../page/shell.js';

/** A message must not move the slices under the pointer, and must be seen without scrolling. */
const OVER_THE_PAGE =
  'position: fixed; right: 2em; bottom: 1em; max-width: 34em; white-space: pre-wrap; background: var(--card)';

/** The frame that reports/browser/try.page.ts fills. */
export function tryPage(person: string): string {
  const body = html`<section>
    <div class="controls">
      <select id="trials" aria-label="Case"></select>
      <span id="tools" class="controls"></span>
      <button data-key="z"><kbd>Z</kbd> undo</button>
      <button data-key="y"><kbd>Y</kbd> redo</button>
      <button data-key="x" title="Save the last stroke as a regression case"><kbd>X</kbd> went wrong</button>
      <button data-key="d"><kbd>D</kbd> done</button>
    </div>
    <p id="status" class="muted" aria-live="polite">Opening the case…</p>
    <div id="viewer"></div>
    <p class="muted">
      <kbd>T</kbd> or <kbd>Shift</kbd>: add / remove · <kbd>F</kbd> <kbd>B</kbd>: slices · <kbd>G</kbd>: hide the mask ·
      <kbd>R</kbd>: reset the zoom · <kbd>Q</kbd> <kbd>W</kbd>: labels
    </p>
    <p id="problem" class="note" role="alert" style="${OVER_THE_PAGE}" hidden></p>
  </section>`;
  return renderPage({ title: `Sitting of ${person}`, body, script: 'try', served: true });
}
