// The review page: one mask at a time, and one key for each verdict.
import type { MaskVerdict } from '../../src/oracles/learned/verdicts.js';
import type { ReviewScene } from '../oracle/review-list.js';
import { html, type Content } from '../page/html.js';
import { badge } from '../page/parts.js';
import { find, on, onKeys, render } from './dom.js';
import { keepKeysOnPage } from './review-keys.js';
import { ReviewState, type Item } from './review-state.js';
import { Viewer } from './viewer.js';

/** Nobody judges a mask in less time, so an earlier key is the second half of a double press. */
const LEAST_LOOK_MS = 500;

const [stage, problem, picker] = [find('#viewer'), find('#problem'), find<HTMLSelectElement>('#masks')];
const viewer = new Viewer(stage);
const state = new ReviewState();
const { items } = state;

let [place, busy, remark] = [0, false, ''];
let scene: ReviewScene | null = null;
/** The places of the verdicts that were given on this page, the latest last. */
const given: number[] = [];

const isOpen = ({ row, verdict }: Item): boolean => row.due && verdict === null;

/** Others' verdicts would sway a reviewer, so one who has a name sees them only after judging. */
function othersOn({ row: { reviews, oracleVerdict }, by, verdict }: Item): Content {
  const others = reviews.filter((review) => verdict === null || review.by.toLowerCase() !== by.toLowerCase());
  const said = [
    ...others.map((other) => `${other.by || 'Someone'} said ${other.verdict}.`),
    ...(oracleVerdict ? [`The oracle said ${oracleVerdict}.`] : []),
  ];
  if (said.length === 0 || verdict !== null || state.reviewer === '') return said.join(' ');
  return 'Other verdicts on it are shown once you have given yours.';
}

/** What the picture does not tell. */
function notesOnMask(): string[] {
  const stride = scene?.image?.stride ?? [];
  const isUnsigned = state.reviewer === '' && items.at(place)?.verdict && !given.includes(place);
  return [
    scene?.isEmpty && 'This mask is empty.',
    stride.some((voxels) => voxels > 1) && `The scan is large, so it shows one voxel in ${stride.join(' × ')}.`,
    isUnsigned && 'Its verdict has no name, so C, X and U change it. To add a second opinion, start with --by NAME.',
  ].filter((note) => typeof note === 'string');
}

function showState(): void {
  const open = items.filter(isOpen).length;
  const sign = ({ verdict }: Item): string => (verdict ? { correct: '✓', incorrect: '✕' }[verdict] : '·');
  render(
    picker,
    items.map((item) => html`<option>${sign(item)} ${item.row.case}, ${item.row.version}</option>`),
  );
  picker.selectedIndex = place;
  const done = state.lost ? 'No mask is left open.' : 'No mask is left open; you can close this page.';
  render(find('#progress'), open > 0 ? `${open} of ${items.length} to go` : done);
  find('#lost').hidden = state.lost === null;
  render(find('#lost span'), state.lost);
  render(find('#remarks'), [remark, ...notesOnMask()].join(' '));
  const item = items.at(place);
  if (!item) return;
  const { row, verdict } = item;
  const own = verdict ? badge(verdict === 'correct' ? 'pass' : 'fail', verdict) : badge('unsure', 'open');
  render(find('#current'), html`${row.case}, ${row.version} ${own} ${othersOn(item)}`);
}

async function goTo(wanted: number): Promise<void> {
  if (items.length === 0) return;
  place = (wanted + items.length) % items.length;
  [scene, stage.hidden] = [null, true];
  showState();
  scene = await state.sceneOf(items[place]);
  stage.hidden = false;
  // An outline that was switched off comes back, or the next mask would look empty.
  viewer.show([scene], undefined, { keepView: true, view: { hidden: [] } });
}

async function save(verdict: MaskVerdict | null): Promise<void> {
  if (!scene) throw new Error('A mask that is not on show takes no verdict.');
  try {
    await state.save(items[place], verdict, scene.shown);
  } catch (error) {
    await state.refresh();
    await goTo(place);
    throw error;
  }
}

async function give(verdict: MaskVerdict): Promise<void> {
  await save(verdict);
  given.push(place);
  const { row, by } = items[place];
  const signed = by === state.reviewer ? '' : ` as "${by}"`;
  remark = `Saved${signed}: ${row.case}, ${row.version} is ${verdict}. ${othersOn(items[place])}`;
  const open = [...items.keys()].filter((index) => isOpen(items[index]));
  const next = open.find((index) => index > place) ?? open.at(0);
  if (next !== undefined) await goTo(next);
}

/** A verdict moves on to the next open mask, so there it is the latest verdict that is meant. */
async function takeBack(): Promise<void> {
  if (!items.at(place)?.verdict) {
    const latest = given.findLast((index) => items[index].verdict);
    if (latest === undefined) throw new Error('There is no verdict of yours to take back.');
    await goTo(latest);
  }
  const { verdict } = items[place];
  await save(null);
  remark = `You took back "${verdict}". Press ${verdict === 'correct' ? 'C' : 'X'} to give it again.`;
}

/** One thing at a time: a key that is pressed while a mask loads, or within `restMs` after, must not judge it unseen. */
async function act(work: () => Promise<void>, restMs = 0): Promise<void> {
  if (busy) return;
  busy = problem.hidden = true;
  document.body.ariaBusy = 'true';
  remark = '';
  try {
    await work();
  } catch (error) {
    problem.textContent = (error as Error).message;
    problem.hidden = false;
  }
  showState();
  if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
  busy = false;
  document.body.ariaBusy = 'false';
}

/** A key that is held down acts once. */
const judging = (work: () => Promise<void>) => (event?: KeyboardEvent) => event?.repeat || act(work, LEAST_LOOK_MS);

const ACTIONS: Record<string, (event?: KeyboardEvent) => void> = {
  ArrowLeft: () => act(() => goTo(place - 1)),
  ArrowRight: () => act(() => goTo(place + 1)),
  c: judging(() => give('correct')),
  x: judging(() => give('incorrect')),
  u: judging(takeBack),
};

keepKeysOnPage();
onKeys({ ...ACTIONS, C: ACTIONS.c, X: ACTIONS.x, U: ACTIONS.u });
on(document.body, 'click', '[data-key]', (button, { detail: clicks }) => {
  // The second click of a double click may come after the rest.
  if (clicks < 2 || button.dataset.key?.startsWith('Arrow')) ACTIONS[button.dataset.key ?? '']();
});
on(document.body, 'click', '[data-lost]', (button) => act(() => state.settleLost(button.dataset.lost ?? '')));
picker.addEventListener('change', () => {
  picker.blur();
  void act(() => goTo(picker.selectedIndex));
});
// The reviewer may come back from a spreadsheet.
addEventListener('focus', () => busy || state.refresh().then(showState, () => undefined));
stage.hidden = true;
void act(() => state.refresh().then(() => goTo(0)));
