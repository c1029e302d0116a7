// The page of `segsim try`. The server holds every trial's state; the page draws, sends, and shows the answer.
import type { Intent } from '../../src/editing/contract.js';
import { perAxis } from '../../src/volume/grid.js';
import { VIEW_AXES } from '../../src/volume/view.js';
import { focusOf } from '../page/scene.js';
import type { Backdrop, Standing } from '../try/messages.js';
import { find, on, onKeys, readPacked, render } from './dom.js';
import { ToolPen } from './try-pen.js';
import { MASK_LAYER, sceneToShow, statusText, toolsMarkup, trialsMarkup } from './try-view.js';
import type { Pane } from './viewer-view.js';
import { Viewer } from './viewer.js';

const [stage, problem, status, picker] = [
  find('#viewer'),
  find('#problem'),
  find('#status'),
  find<HTMLSelectElement>('#trials'),
];
const viewer = new Viewer(stage);
let [backdrop, standing] = [] as unknown as [Backdrop, Standing];
let [label, isBusy] = [1, false];

const pen = (viewer.pen = new ToolPen({
  grid: () => backdrop.scene.grid,
  isBusy: () => isBusy,
  onHalf: show,
  onDrawn: (drawing) =>
    act(async () => {
      status.textContent = 'The editor is working…';
      await change('draw', { ...drawing, label });
      requestAnimationFrame(() => pen.startLooking());
    }),
}));

async function ask(path: string, body?: object): Promise<Response> {
  const response = await fetch(path, body && { method: 'POST', body: JSON.stringify(body) }).catch(() => {
    throw new Error('The server does not answer. All steps so far are saved: start "segsim try" again, and go on.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const askPacked = async <Value>(path: string, body?: object): Promise<Value> =>
  readPacked(await (await ask(path, body)).blob());

function tell(text: string | undefined): void {
  problem.textContent = text ?? '';
  problem.hidden = !text;
}

function showControls(): void {
  render(picker, trialsMarkup(standing));
  render(find('#tools'), toolsMarkup(backdrop, label, pen));
  status.textContent = statusText(standing, pen);
}

function show(): void {
  viewer.update([sceneToShow(backdrop, standing, label, pen)]);
  showControls();
}

/** A reload brings back the trial, the tools and the view of this tab. */
function remember(): void {
  if (standing)
    sessionStorage.kept = JSON.stringify({
      trial: standing.trial,
      view: viewer.view,
      kind: pen.kind,
      intent: pen.intent,
      label,
    });
}

async function goTo(trial: number | ''): Promise<void> {
  status.textContent = 'Opening the case…';
  const opened = await askPacked<Standing>(`standing?trial=${trial}`);
  backdrop = await askPacked<Backdrop>(`backdrop?trial=${opened.trial}`);
  standing = opened;
  if (!backdrop.accepts.includes(pen.kind) || viewer.scenes.length === 0) pen.kind = backdrop.accepts[0];
  label = standing.last?.label ?? standing.masks[0].label;
  pen.restart();
  const scene = sceneToShow(backdrop, standing, label, pen);
  viewer.show([scene], focusOf({ ...scene, layers: scene.layers.toReversed() }));
  tell(standing.failure);
}

/** Where the server refuses, as after a change in another tab, the page catches up and says why. */
async function change(route: string, fields: object = {}): Promise<void> {
  const { trial, revision } = standing;
  try {
    standing = await askPacked(route, { trial, revision, ...fields });
    tell(standing.failure);
  } catch (error) {
    standing = await askPacked(`standing?trial=${trial}`);
    throw error;
  } finally {
    show();
  }
}

async function finish(): Promise<void> {
  await change('finish');
  const open = [...standing.trials.keys()].filter((at) => standing.trials[at].state !== 'finished');
  const next = open.find((at) => at > standing.trial) ?? open.at(0);
  if (next !== undefined) await goTo(next);
}

/** One thing at a time. */
async function act(work: () => unknown): Promise<void> {
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = 'true';
  try {
    await work();
  } catch (error) {
    tell((error as Error).message);
  }
  if (standing) showControls();
  isBusy = false;
  document.body.ariaBusy = 'false';
}

function setTool(tool: Partial<Pick<ToolPen, 'kind' | 'intent'>>): void {
  const hadHalf = pen.half !== undefined;
  Object.assign(pen, tool, { half: undefined });
  (hadHalf ? show : showControls)();
}

function setLabel(chosen: number): void {
  label = chosen;
  show();
}

function stepLabel(by: number): void {
  const labels = standing.masks.map((each) => each.label);
  setLabel(labels[(labels.indexOf(label) + by + labels.length) % labels.length]);
}

/** Acts on the pane under the pointer, or else on the large one. */
function stepSlice(by: number): void {
  const pane = (stage.querySelector<HTMLElement>('[data-pane]:hover')?.dataset.pane ?? viewer.view.large) as Pane;
  if (pane !== '3D')
    viewer.setView({ cursor: perAxis((axis) => viewer.view.cursor[axis] + (axis === VIEW_AXES[pane][2] ? by : 0)) });
}

function toggleMask(): void {
  const { hidden } = viewer.view;
  viewer.setView({
    hidden: hidden.includes(MASK_LAYER) ? hidden.filter((name) => name !== MASK_LAYER) : [...hidden, MASK_LAYER],
  });
}

const each = (keys: readonly string[], action: () => unknown): Record<string, () => unknown> =>
  Object.fromEntries(keys.flatMap((key) => [key, key.toUpperCase()]).map((key) => [key, action]));

/** Where 3D Slicer or ITK-SNAP has a key for it, it is that key. */
const KEYS: Record<string, () => unknown> = {
  ...each(['f', 'ArrowRight', 'PageUp'], () => stepSlice(1)),
  ...each(['b', 'ArrowLeft', 'PageDown'], () => stepSlice(-1)),
  ...each(['g', 's'], toggleMask),
  ...each(['r'], () => viewer.setView({ zoom: { factor: 1, about: viewer.view.cursor } })),
  ...each(['q', '<'], () => stepLabel(-1)),
  ...each(['w', '>'], () => stepLabel(1)),
  ...each(['t'], () => setTool({ intent: pen.intent === 'add' ? 'remove' : 'add' })),
  ...each(['Escape'], () => setTool({})),
  ...each(['z'], () => act(() => change('undo'))),
  ...each(['y'], () => act(() => change('redo'))),
  ...each(['d'], () => act(finish)),
  ...each(['x'], () =>
    act(async () => tell(await (await ask('keep', { trial: standing.trial, revision: standing.revision })).text())),
  ),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((key) => [key, () => setTool({ kind: backdrop.accepts.at(key - 1) ?? pen.kind })]),
  ),
};

// A key that is held down would finish one case after another.
addEventListener('keydown', (event) => event.repeat && /^d$/i.test(event.key) && event.stopImmediatePropagation());
addEventListener('keydown', (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !standing || !['z', 'y'].includes(key)) return;
  event.preventDefault();
  KEYS[event.shiftKey ? 'y' : key]();
});
onKeys(KEYS, () => Boolean(standing));
on(document.body, 'click', '[data-key]', (button) => standing && KEYS[button.dataset.key ?? '']());
on(document.body, 'click', '[name=intent]', ({ value }) => setTool({ intent: value as Intent }));
on(find('#tools'), 'change', '[name=label]', (field) => {
  field.blur();
  setLabel(Number(field.value));
});
// A slider that kept the focus would swallow the keys.
on(stage, 'pointerup', '[type=range]', (slider) => slider.blur());
picker.addEventListener('change', () => {
  picker.blur();
  void act(() => goTo(picker.selectedIndex));
});
addEventListener('pagehide', remember);

void act(async () => {
  const kept = JSON.parse(sessionStorage.kept ?? 'null');
  sessionStorage.clear();
  await goTo(kept?.trial ?? '');
  if (!kept) return;
  if (backdrop.accepts.includes(kept.kind)) setTool({ kind: kept.kind, intent: kept.intent });
  if (standing.masks.some((mask) => mask.label === kept.label)) setLabel(kept.label);
  viewer.setView(kept.view);
});
