import { html } from '../page/html.js';
import { renderPage } from '../page/shell.js';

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
    <p id="problem" class="note" role="alert" hidden></p>
  </section>`;
  return renderPage({ title: `Sitting of ${person}`, body, script: 'try', served: true });
}
