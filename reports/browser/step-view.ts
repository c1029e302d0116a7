// The view of one step: it decodes the masks and the image that the step needs, and hands them to the viewer.
import type { Voxel } from '../../src/volume/grid.js';
import { pixelOf, voxelInSlice, type View } from '../../src/volume/view.js';
import { html, type Html } from '../page/html.js';
import type { ImagePart, Scene } from '../page/scene.js';
import { caseId, imageId, trialId, type CaseDetail, type PageData, type TrialDetail } from '../run/detail.js';
import { answeredAnew, focusAt, momentAt, sceneAt, type Moment } from '../run/moment.js';
import { lastStepOf, type StepRoute } from '../run/route.js';
import { stepFacts } from '../run/step-facts.js';
import { lackNote, linkTo, stepCurves, stepHeader } from '../run/step-header.js';
import { editorKey } from '../run/tables.js';
import { find, on, onKeys, readEmbedded, render } from './dom.js';
import { Viewer } from './viewer.js';

const LAYOUT = html`<div id="step-header"></div>
  <div class="step-body">
    <section id="viewer"></section>
    <div id="facts"></div>
  </div>`;

interface Shown {
  readonly theCase: CaseDetail;
  readonly image: ImagePart | null;
  readonly moments: readonly Moment[];
}

/** Where `lockstep` found something and no other trial was asked for, the new editor's answer stands beside the base's. */
function momentsOf({ trials, step }: StepRoute, details: readonly TrialDetail[], theCase: CaseDetail): Moment[] {
  const moments = trials.map((trial, at) => momentAt(trial, details[at], theCase, step));
  const answer = trials.length === 1 && details[0].answers.find((each) => each.step === step);
  return answer ? [...moments, answeredAnew(moments[0], answer, theCase)] : moments;
}

const scenesOf = ({ theCase, image, moments }: Shown): Scene[] =>
  moments.map((moment) => ({
    ...sceneAt(moment, theCase, image),
    title: moments.length > 1 ? moment.title : undefined,
  }));

function factSections(data: PageData, { theCase, moments }: Shown): Html[] {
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
  /** The decoded parts of the case on show. */
  private readonly parts = new Map<string, Promise<unknown>>();

  constructor(
    private readonly root: HTMLElement,
    private readonly data: PageData,
  ) {
    render(root, LAYOUT);
    this.viewer = new Viewer(find('#viewer'));
    on(root, 'change', 'nav select', ({ value }) => (location.hash = value));
    on(root, 'click', 'button[data-voxel], button[data-slice]', (button) => this.followButton(button));
    onKeys({ ArrowLeft: () => this.stepBy(-1), ArrowRight: () => this.stepBy(1) }, () => !root.hidden);
  }

  async show(route: StepRoute): Promise<void> {
    const { data } = this;
    const [trial] = route.trials;
    if (trial.case !== this.route?.trials[0].case) this.parts.clear();
    this.route = route;
    const shown = await this.decode(route);
    if (route !== this.route) return;
    const count = shown?.moments.length ?? 0;
    const lack = data.lacks[data.cases.indexOf(trial.case)];
    const note = shown
      ? lack && lackNote(data, trial, lack, 'image')
      : lackNote(data, trial, lack === 'files' ? lack : 'size', 'masks');
    this.root.dataset.shown = String(count);
    render(find('#step-header'), [stepHeader(data, route), note]);
    const curves = html`<section class="step-curves">${stepCurves(data, route, count !== 1)}</section>`;
    render(find('#facts'), [shown && factSections(data, shown), curves]);
    if (shown) this.viewer.show(scenesOf(shown), focusAt(shown.moments, shown.theCase));
  }

  /** Null where the report lacks the masks. */
  private async decode(route: StepRoute): Promise<Shown | null> {
    const [{ case: name }] = route.trials;
    const [theCase, image, details] = await Promise.all([
      this.part<CaseDetail>(caseId(this.data, name)),
      this.part<ImagePart>(imageId(this.data, name)),
      Promise.all(route.trials.map((trial) => this.part<TrialDetail>(trialId(trial)))),
    ]);
    if (!theCase || !details.every((detail) => detail !== null)) return null;
    return { theCase, image, moments: momentsOf(route, details, theCase) };
  }

  private part<Value>(id: string): Promise<Value | null> {
    if (!this.parts.has(id)) this.parts.set(id, document.getElementById(id) ? readEmbedded(id) : Promise.resolve(null));
    return this.parts.get(id) as Promise<Value | null>;
  }

  /** A button names a voxel or a slice, and perhaps a view as its value. */
  private followButton({ value, dataset: { voxel, slice } }: HTMLInputElement): void {
    if (voxel) this.viewer.goTo(JSON.parse(`[${voxel}]`) as Voxel, (value as View) || undefined);
    else this.viewer.goTo(voxelInSlice(pixelOf(this.viewer.view.cursor, value as View), value as View, Number(slice)), value as View);
    find('.scenes', this.root).scrollIntoView({ block: 'nearest' });
  }

  /** Steps taken by key leave no trail in the browser's history, so Back leads out of the viewer. */
  private stepBy(steps: number): void {
    if (!this.route) return;
    const step = Math.max(0, Math.min(this.route.step + steps, lastStepOf(this.route.trials)));
    if (step === this.route.step) return;
    this.route = { ...this.route, step };
    location.replace(linkTo(this.route, step));
  }
}
