// What every page does: switch between light and dark, sort its tables, and copy its commands.
import { find, on, THEME_EVENT } from './dom.js';

const collator = new Intl.Collator('en', { numeric: true });

const COPIED_MS = 1500;

/** Cells without a number come last, whichever the direction. */
function compareCells(
  { dataset: a, textContent: aText }: HTMLElement,
  { dataset: b, textContent: bText }: HTMLElement,
  sign: number,
): number {
  if (a.value === undefined || b.value === undefined) return sign * collator.compare(aText.trim(), bText.trim());
  if (a.value === '' || b.value === '') return Number(a.value === '') - Number(b.value === '');
  return sign * (Number(a.value) - Number(b.value) || Number(a.tie ?? 0) - Number(b.tie ?? 0));
}

on(document.body, 'click', 'th:has([data-sorts])', (target) => {
  const title = target as HTMLElement as HTMLTableCellElement;
  const table = title.closest('table') as HTMLTableElement;
  const sign = title.ariaSort === 'ascending' ? -1 : 1;
  for (const other of table.querySelectorAll('th')) other.ariaSort = null;
  title.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const [body, column] = [table.tBodies[0], title.cellIndex];
  body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], sign)));
});

// `navigator.clipboard` is absent on a CI server's plain HTTP, and may be refused to a file. The older command works on both.
on(document.body, 'click', '[data-copies]', (button) => {
  const code = button.previousElementSibling as Element;
  getSelection()?.selectAllChildren(code);
  const setText = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', code.textContent);
    event.preventDefault();
  };
  addEventListener('copy', setText);
  button.textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C';
  removeEventListener('copy', setText);
  setTimeout(() => (button.textContent = 'Copy'), COPIED_MS);
});

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.onchange = () => dispatchEvent(new Event(THEME_EVENT));

find('#theme').onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark.matches;
  style.colorScheme = dark ? 'light' : 'dark';
  dispatchEvent(new Event(THEME_EVENT));
};
