// Keeps the review page's keys working, whichever control was used last.
import { on } from './dom.js';

/** The page's keys that a control with the focus would take. A list that is open gets its keys from the browser. */
function isSwallowed({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || ctrlKey || metaKey || altKey) return false;
  if (key.startsWith('Arrow')) return target.matches('select');
  return /^[cxu]$/i.test(key) && target.matches('select, [type=number]');
}

function redirect(event: KeyboardEvent): void {
  // Enter, held on a button, would click it again and again.
  if (event.repeat && event.key === 'Enter') event.preventDefault();
  if (!isSwallowed(event)) return;
  event.preventDefault();
  event.stopPropagation();
  (event.target as HTMLElement).blur();
  document.body.dispatchEvent(new KeyboardEvent('keydown', event));
}

export function keepKeysOnPage(): void {
  addEventListener('keydown', redirect, { capture: true });
  on(document.body, 'pointerup', '[type=range]', (slider) => slider.blur());
}
