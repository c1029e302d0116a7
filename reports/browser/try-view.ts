// What the `try` page shows of a trial.
import type { Mask } from '../../src/volume/mask.js';
import { html, type Content } from '../page/html.js';
import { select } from '../page/parts.js';
import { INK, type Layer, type Scene } from '../page/scene.js';
import { interactionDrawn } from '../try/drawing.js';
import type { Backdrop, LabelledMask, Standing } from '../try/messages.js';
import type { ToolPen } from './try-pen.js';

export const MASK_LAYER = 'mask';

const maskOf = (masks: readonly LabelledMask[] | undefined, label: number): Mask | undefined =>
  masks?.find((each) => each.label === label)?.mask;

/** The chosen label is outlined in full colour, and the others as its neighbours. */
export function sceneToShow(
  { scene, labels, reference }: Backdrop,
  { masks, last }: Standing,
  chosen: number,
  { half }: ToolPen,
): Scene {
  const outlines = [
    { name: 'reference', mask: maskOf(reference, chosen), colour: INK.reference, style: 'dashed' },
    { name: MASK_LAYER, mask: maskOf(masks, chosen), colour: INK.mask, style: 'outline' },
  ] as const;
  const layers = outlines.flatMap(({ mask, ...layer }): Layer[] => (mask ? [{ ...layer, mask }] : []));
  const neighbours = labels
    .filter(({ label }) => label !== chosen)
    .map((each) => ({ ...each, mask: maskOf(masks, each.label), reference: maskOf(reference, each.label) }));
  const interaction = half ? interactionDrawn(half, scene.grid) : last?.interaction;
  return {
    ...scene,
    image: scene.channels?.[0].image ?? scene.image,
    layers,
    interaction,
    ...(labels.length > 0 && { neighbours }),
  };
}

export function toolsMarkup({ accepts, labels }: Backdrop, chosen: number, pen: ToolPen): Content {
  const gestures = accepts.map(
    (kind, at) =>
      html`<button name="tool" data-key="${at + 1}" aria-pressed="${String(kind === pen.kind)}">
        <kbd>${at + 1}</kbd> ${kind}
      </button>`,
  );
  const intents = (['add', 'remove'] as const).map(
    (intent) =>
      html`<button
        name="intent"
        value="${intent}"
        aria-pressed="${String(intent === pen.intent)}"
        title="T switches. Hold Shift for one stroke of the other kind"
      >
        ${intent}
      </button>`,
  );
  const names = labels.map(({ label, name }) => [String(label), name] as const);
  return html`<span class="choices">${gestures}</span
    ><span class="choices">${intents}</span>${names.length > 0 && select('label', 'label', names, String(chosen))}`;
}

export const trialsMarkup = ({ trials, trial }: Standing): Content =>
  trials.map(
    ({ title, state }, at) =>
      html`<option ${at === trial && 'selected'}>${{ new: '·', begun: '…', finished: '✓' }[state]} ${title}</option>`,
  );

const HINTS = {
  sketch: 'Draw the right outline, from the mask back to the mask.',
  click: 'Click on what is wrong.',
  scribble: 'Scribble over what is wrong.',
  box: 'Drag a box around what is wrong.',
  lasso: 'Draw around what is wrong.',
  box3d: 'Drag a box around the object, and then its depth in another view.',
};

export function statusText({ steps, mostSteps, last, isTakenBack, dice, trials }: Standing, pen: ToolPen): string {
  const parts = [
    `Step ${steps} of at most ${mostSteps}${isTakenBack ? ', taken back' : ''}.`,
    last && (last.refused ? 'The editor declined that stroke.' : `The editor took ${Math.round(last.editorMs)} ms.`),
    typeof dice === 'number' && `Dice ${dice.toFixed(3)}.`,
    trials.every(({ state }) => state === 'finished')
      ? 'All cases are done and saved; you can close this page.'
      : pen.half
        ? 'Now drag its depth in another view.'
        : HINTS[pen.kind],
  ];
  return parts.filter(Boolean).join(' ');
}
