// A violation beside its source.
import { encode } from 'fast-png';
import { isFailure } from '../../src/editing/host.js';
import type { Expectation } from '../../src/probes/metamorphic/disagreement.js';
import type { EditorBreach, EditorSubject } from '../../src/probes/metamorphic/editor-subject.js';
import type { FollowUp } from '../../src/probes/metamorphic/follow-up.js';
import type { Question } from '../../src/probes/metamorphic/question.js';
import type { SavedViolation } from '../../src/probes/metamorphic/stored.js';
import type { Image } from '../../src/volume/image.js';
import { maskOfLabel } from '../../src/volume/label-masks.js';
import { difference } from '../../src/volume/mask-algebra.js';
import { maskOfVoxels, type Mask } from '../../src/volume/mask.js';
import { valueRange } from '../../src/volume/move.js';
import { html, type Content, type Html } from '../page/html.js';
import { command, logView } from '../page/parts.js';
import { fieldOfView, INK, sceneOf, type Layer, type Scene } from '../page/scene.js';
import { sceneLegend, slicePicture } from '../page/slice-picture.js';

const titled = (title: string, picture: Html): Html =>
  html`<div style="flex: 0 1 320px; max-width: calc(25% - 12px); min-width: 200px">
    <p class="muted">${title}</p>
    ${picture}
  </div>`;

/** The surroundings of an edit, with one label's mask before it and some of its results. */
function sceneOfEdit(question: Question, label: number, results: readonly Layer[], images: boolean): Scene {
  const { grid, fileGrid, image, masks, names, interaction } = question;
  const mask = maskOfLabel(masks, label);
  const drawn = interaction.strokes.flatMap(({ voxels }) => voxels);
  const changes = results.map((layer) => (layer.style === 'bold' ? layer.mask : difference(layer.mask, mask)));
  const box = fieldOfView([maskOfVoxels(drawn, grid.size), ...changes], grid);
  const layers: Layer[] = [{ name: 'before', mask, colour: INK.before, style: 'dashed' }, ...results];
  const neighbours = [...(names ?? [])]
    .filter(([other]) => other !== label)
    .map(([other, name]) => ({ label: other, name, mask: maskOfLabel(masks, other) }));
  return sceneOf({ grid, fileGrid, box, interaction, image: images ? image : null, layers, neighbours });
}

const resultLayer = (mask: Mask): Layer => ({ name: 'result', mask, colour: INK.mask, style: 'outline' });

function followUpLayers(expected: Mask, { answer, label }: EditorBreach): Layer[] {
  const wanted: Layer = { name: 'expected', mask: expected, colour: INK.reference, style: 'outline' };
  if (isFailure(answer)) return [wanted];
  const result = maskOfLabel(answer.masks, label);
  const wrong: Layer = { name: 'difference', mask: difference(result, expected), colour: INK.broken, style: 'bold' };
  return [wrong, wanted, resultLayer(result)];
}

/** Both edits in the slice of their stroke and, if that is another, in the slice where they differ most. */
export function editPictures(subject: EditorSubject, followUp: FollowUp, breach: EditorBreach, images: boolean): Html {
  const { label } = breach;
  const { expected, sourceOf } = followUp.expectations.get(label) as Expectation;
  const source = sceneOfEdit(subject.question, label, [resultLayer(maskOfLabel(subject.result, label))], images);
  const changed = sceneOfEdit(followUp, label, followUpLayers(expected, breach), images);
  const contrast = source.image?.contrast;
  const pair = (where: string, sourceSlice: number, changedSlice: number): Html[] => [
    titled(`Source, ${where}`, slicePicture(source, { slice: sourceSlice, contrast })),
    titled(`Changed, ${where}`, slicePicture(changed, { slice: changedSlice, contrast })),
  ];
  const [from, to] = [subject.question.interaction, followUp.interaction];
  const { worst } = breach;
  const worstSource = worst && worst[to.axis] !== to.slice ? sourceOf(worst) : null;
  return html`<div class="row">
      ${pair('where the user drew', from.slice, to.slice)}
      ${worst && worstSource && pair('where they differ most', worstSource[from.axis], worst[to.axis])}
    </div>
    ${sceneLegend(source, changed)} ${breach.log && logView(breach.log)}`;
}

/** A 2D picture as a PNG file, in which the values from `min` to `max` run from black to white. */
export function greyPng({ size: [width, height], data }: Image, { min, max } = valueRange(data)): Uint8Array {
  const greys = Uint8ClampedArray.from(data, (value) => (255 * (value - min)) / (max - min));
  return encode({ width, height, data: greys, channels: 1 });
}

export function characterPictures(source: Image, changed: Image): Html {
  const picture = (title: string, image: Image): Html => {
    const png = Buffer.from(greyPng(image, valueRange(source.data))).toString('base64');
    const style = 'width: 168px; image-rendering: pixelated';
    return titled(title, html`<img alt="${title}" style="${style}" src="data:image/png;base64,${png}" />`);
  };
  return html`<div class="row">${picture('Source', source)} ${picture('Changed', changed)}</div>`;
}

export function violationCard(violation: SavedViolation, pictures: Content): Html {
  const { program, source, change, firstChange, summary, replay } = violation;
  return html`<article class="card violation">
    <h3>${program} · ${source}</h3>
    <p><b>${change}</b>: <span class="fail">${summary}</span></p>
    ${change !== firstChange && html`<p class="muted">Reduced from: ${firstChange}</p>`} ${pictures} ${command(replay)}
  </article>`;
}
