import { basename } from 'node:path';
import { html } from '../page/html.js';
import { renderPage } from '../page/shell.js';

/** The frame that reports/browser/review.page.ts fills. */
export function reviewPage(ledger: string): string {
  const body = html`<section>
    <div class="controls">
      <button data-key="ArrowLeft"><kbd>←</kbd> previous</button>
      <select id="masks" aria-label="Mask"></select>
      <button data-key="ArrowRight">next <kbd>→</kbd></button>
      <button data-key="c"><kbd>C</kbd> correct</button>
      <button data-key="x"><kbd>X</kbd> incorrect</button>
      <button data-key="u"><kbd>U</kbd> take back</button>
      <span id="progress" class="muted"></span>
    </div>
    <p id="lost" class="note" role="alert" hidden>
      <span></span>
      <button data-lost="restore">Put them back</button>
      <button data-lost="forget">Let them go</button>
    </p>
    <p id="problem" class="note" role="alert" hidden></p>
    <h3 id="current" aria-live="polite"></h3>
    <p id="remarks" class="muted" aria-live="polite"></p>
    <div id="viewer"></div>
  </section>`;
  return renderPage({ title: `Review of ${basename(ledger)}`, body, script: 'review', served: true });
}
