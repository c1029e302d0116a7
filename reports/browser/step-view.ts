// The view of one step: it decodes the masks and the image that the step needs, and hands them to the viewer.
import type { Voxel } from '../../src/volume/grid.js';
import { pixelOf, voxelInSlice, type View } from '../../src/volume/view.js';
import { html, type Content } from '../page/html.js';
import type { ChannelPart, Scene } from '../page/scene.js';
import type { Choice } from '../run/choice.js';
import { caseId, imageId, trialId, type CaseDetail, type PageData, type TrialDetail } from '../run/detail.js';
import { answeredAnew, momentAt, sceneAt, type Moment } from '../run/moment.js';
import { openingOf } from '../run/opening.js';
import { findingsAt, lastStepOf, type StepRoute } from '../run/route.js';
import { cutFailureFacts, stepFacts } from '../run/step-facts.js';
import { lackNote, linkTo, stepCurves, stepHeader } from '../run/step-header.js';
import { editorKey } from '../run/tables.js';
import { readAddress, writeAddress } from './address.js';
import { find, on, onKeys, readEmbedded, render } from './dom.js';
import { FIRST_VIEW, viewIn, viewParts, type ViewerView } from './viewer-view.js';
import { Viewer } from './viewer.js';

const LAYOUT = html`<div id="step-header"></div>
  <div class="step-body">
    <section id="viewer"></section>
    <div id="facts"></div>
  </div>`;

interface Shown {
  readonly theCase: CaseDetail;
  readonly images: readonly ChannelPart[];
  readonly moments: readonly Moment[];
}

/** Where `lockstep` found something and no other trial was asked for, the new editor's answer stands beside the base's. */
function momentsOf({ trials, step }: StepRoute, details: readonly TrialDetail[], theCase: CaseDetail): Moment[] {
  const moments = trials.map((trial, at) => momentAt(trial, details[at], theCase, step));
  const answer = trials.length === 1 && details[0].answers.find((each) => each.step === step);
  return answer ? [...moments, answeredAnew(moments[0], answer, theCase)] : moments;
}

const scenesOf = ({ theCase, images, moments }: Shown): Scene[] =>
  moments.map((moment) => ({
    ...sceneAt(moment, theCase, images),
    title: moments.length > 1 ? moment.title : undefined,
  }));

function factSections(data: PageData, { theCase, moments }: Shown): Content {
  return moments.map((moment) => {
    const title = moment.title === moment.trial.editor ? editorKey(data, moment.title) : moment.title;
    return html`<section class="facts">
      ${moments.length > 1 && html`<h3>${title}</h3>`}${stepFacts(moment, theCase)}
    </section>`;
  });
}

export class StepView {
  private readonly viewer: Viewer;
  private route?: StepRoute;
  /** The view that the step on show has until the reader changes it. */
  private opening = FIRST_VIEW;
  /** The decoded parts of the case on show. */
  private readonly parts = new Map<string, Promise<unknown>>();

  constructor(
    private readonly root: HTMLElement,
    private readonly data: PageData,
  ) {
    render(root, LAYOUT);
    this.viewer = new Viewer(find('#viewer'));
    this.viewer.onView = (view) => writeAddress(viewParts(view, this.opening));
    on(root, 'change', 'nav select', ({ value }) => (location.hash = value));
    on(root, 'click', 'button[data-voxel], button[data-slice]', (button) => this.followButton(button));
    onKeys({ ArrowLeft: () => this.stepBy(-1), ArrowRight: () => this.stepBy(1) }, () => !root.hidden);
  }

  /** On a `revisit`, the address alone sets the view. Otherwise the reader's settings carry over from the last step. */
  async show(route: StepRoute, choice: Choice, revisit: boolean): Promise<void> {
    const { data } = this;
    const [trial] = route.trials;
    if (trial.case !== this.route?.trials[0].case) this.parts.clear();
    this.route = route;
    const shown = await this.decode(route);
    if (route !== this.route || this.root.hidden) return;
    const count = shown?.moments.length ?? 0;
    const lack = data.lacks[data.cases.indexOf(trial.case)];
    const note = shown
      ? lack && lackNote(data, trial, lack, 'image')
      : lackNote(data, trial, lack === 'files' ? lack : 'size', 'masks');
    this.root.dataset.shown = String(count);
    render(find('#step-header'), [stepHeader(data, route), note]);
    const curves = html`<section class="step-curves">${stepCurves(data, route, choice, count !== 1)}</section>`;
    render(find('#facts'), [shown ? factSections(data, shown) : route.trials.map(cutFailureFacts), curves]);
    if (shown) this.showScenes(shown, route, revisit);
  }

  private showScenes(shown: Shown, route: StepRoute, revisit: boolean): void {
    const scenes = scenesOf(shown);
    const opening = { ...FIRST_VIEW, ...openingOf(shown.moments, scenes[0], shown.theCase, route.show) };
    const view = { ...opening, ...(!revisit && this.carriedOver(scenes[0], opening)), ...viewIn(readAddress()) };
    this.opening = opening;
    this.viewer.show(scenes, view.cursor, { view });
    writeAddress(viewParts(this.viewer.view, opening));
  }

  /** What the reader has set and would not want to set again. Window, channel and zoom last while the case does. */
  private carriedOver({ grid }: Scene, { cursor }: ViewerView): Partial<ViewerView> {
    const { large, zoom, contrast, channel, hidden, angles } = this.viewer.view;
    const isSameCase = grid === this.viewer.scenes.at(0)?.grid;
    const hasOwnZoom = isSameCase && zoom.factor !== this.opening.zoom.factor;
    return {
      hidden,
      angles,
      ...(large === '3D' && { large }),
      ...(isSameCase && { contrast, channel }),
      ...(hasOwnZoom && { zoom: { factor: zoom.factor, about: cursor } }),
    };
  }

  /** Null where the report lacks the masks. */
  private async decode(route: StepRoute): Promise<Shown | null> {
    const [{ case: name }] = route.trials;
    const [theCase, images, details] = await Promise.all([
      this.part<CaseDetail>(caseId(this.data, name)),
      this.part<ChannelPart[]>(imageId(this.data, name)),
      Promise.all(route.trials.map((trial) => this.part<TrialDetail>(trialId(trial)))),
    ]);
    if (!theCase || !details.every((detail) => detail !== null)) return null;
    return { theCase, images: images ?? [], moments: momentsOf(route, details, theCase) };
  }

  private part<Value>(id: string): Promise<Value | null> {
    if (!this.parts.has(id)) this.parts.set(id, document.getElementById(id) ? readEmbedded(id) : Promise.resolve(null));
    return this.parts.get(id) as Promise<Value | null>;
  }

  /** A button names a voxel or a slice, and perhaps a view as its value. */
  private followButton({ value, dataset: { voxel, slice } }: HTMLInputElement): void {
    const view = (value || undefined) as View | undefined;
    if (voxel) this.viewer.goTo(JSON.parse(`[${voxel}]`) as Voxel, view);
    else if (view) this.viewer.goTo(voxelInSlice(pixelOf(this.viewer.view.cursor, view), view, Number(slice)), view);
    find('.scenes', this.root).scrollIntoView({ block: 'nearest' });
  }

  /** Steps taken by key always show their stroke. They leave no trail in the history, so Back leads out of the viewer. */
  private stepBy(steps: number): void {
    if (!this.route) return;
    const step = Math.max(0, Math.min(this.route.step + steps, lastStepOf(this.route.trials)));
    if (step === this.route.step) return;
    this.route = { ...this.route, step };
    const hasFinding = findingsAt(this.data, this.route.trials, step).length > 0;
    location.replace(linkTo(this.route, step, hasFinding ? 'stroke' : undefined));
  }
}
