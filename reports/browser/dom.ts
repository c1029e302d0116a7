// What the code of every page needs from the browser.
import { html, type Content } from '../page/html.js';
import { unpack } from '../page/packing.js';

/** The element that a page is known to hold. */
export function find<Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found {
  const element = within.querySelector<Found>(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** Sent to the window when the page turns light or dark. */
export const THEME_EVENT = 'theme';

/** Replaces an element's content. Where that had the focus, the control that takes its place gets it. */
export function render(target: Element, content: Content): void {
  const focused = document.activeElement;
  const name = focused?.getAttribute('name');
  const alike = focused && target.contains(focused) && focused.localName + (name ? `[name="${CSS.escape(name)}"]` : '');
  const place = alike ? [...target.querySelectorAll(alike)].indexOf(focused) : -1;
  target.innerHTML = html`${content}`.markup;
  if (alike) target.querySelectorAll<HTMLElement>(alike)[place]?.focus({ preventScroll: true });
}

/** Handles an event on every element within `root` that matches `selector`, now or later. */
export function on<Type extends keyof HTMLElementEventMap>(
  root: HTMLElement,
  type: Type,
  selector: string,
  handle: (target: HTMLInputElement, event: HTMLElementEventMap[Type]) => void,
): void {
  root.addEventListener(type, (event) => {
    const target = (event.target as Element).closest<HTMLInputElement>(selector);
    if (target) handle(target, event);
  });
}

interface DragHandlers {
  /** The button that drags this target: 0 is the left one, and 2 the right. */
  button(target: HTMLElement): number;
  /** By so many pixels since the last call. */
  move(target: HTMLElement, right: number, down: number): void;
  /** Where nothing has `moved`, it was a click. */
  end(target: HTMLElement, event: PointerEvent, moved: boolean): void;
}

const DRAG_FROM_PIXELS = 4;

export function onDrag(root: HTMLElement, selector: string, { button, move, end }: DragHandlers): void {
  on(root, 'pointerdown', selector, (target, press) => {
    if (press.button !== button(target)) return;
    let last = press;
    target.setPointerCapture(press.pointerId);
    target.onpointermove = (event) => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === press && Math.hypot(right, down) < DRAG_FROM_PIXELS) return;
      last = event;
      move(target, right, down);
    };
    target.onlostpointercapture = () => (target.onpointermove = target.onpointerup = null);
    target.onpointerup = (event) => end(target, event, last !== press);
  });
}

/** Handles keys, by their `KeyboardEvent.key`, unless they are meant for a field or for the browser. */
export function onKeys(
  actions: Readonly<Record<string, (event: KeyboardEvent) => void>>,
  isActive = (): boolean => true,
): void {
  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    const inField = target.matches('[type=range]')
      ? event.key.startsWith('Arrow')
      : target.matches('select, textarea, input:not([type=checkbox])');
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (inField || modified || !Object.hasOwn(actions, event.key) || !isActive()) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** The value whose bytes `packed` made. */
export async function readPacked<Value>(bytes: Blob): Promise<Value> {
  const plain = new Response(bytes.stream().pipeThrough(new DecompressionStream('gzip')));
  return unpack(new Uint8Array(await plain.arrayBuffer())) as Value;
}

/** The value that `embed` placed in this page. It is decoded only now, so data that is not looked at costs little. */
export function readEmbedded<Value>(id: string): Promise<Value> {
  const text = atob(find<HTMLTemplateElement>(`template#${CSS.escape(id)}`).content.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return readPacked(new Blob([bytes]));
}
