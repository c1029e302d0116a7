// The run report's code: it shows the view that the address names, with its switches as the address sets them.
import { html } from '../page/html.js';
import { FIRST_CHOICE, isChoice, type Choice } from '../run/choice.js';
import { curvesSection } from '../run/curves-view.js';
import { DATA_ID, type PageData } from '../run/detail.js';
import { labelsSection } from '../run/groups.js';
import { routeOf, type Route } from '../run/route.js';
import { switchedSections } from '../run/switched.js';
import { trialsTable } from '../run/tables.js';
import { isRevisit, readAddress, writeAddress } from './address.js';
import { find, on, readEmbedded, render } from './dom.js';
import { StepView } from './step-view.js';

/** The switches that each view has in its address. */
const SWITCHES: Record<Route['view'], readonly (keyof Choice)[]> = {
  overview: Object.keys(FIRST_CHOICE) as (keyof Choice)[],
  case: ['measure', 'over', 'label'],
  step: ['measure', 'over', 'label'],
};

const views = { overview: find('#overview'), case: find('#case'), step: find('#step') };
// A link to a case or a step need not wait for the overview's charts.
views.overview.hidden = readAddress().has('case');
const data = await readEmbedded<PageData>(DATA_ID);
const stepView = new StepView(views.step, data);
let [choice, overviewChoice] = [FIRST_CHOICE, FIRST_CHOICE];
let overviewScroll = 0;
let route = routeOf(data, '');

function showChoice(): void {
  writeAddress(
    Object.fromEntries(
      SWITCHES[route.view].map((key) => [key, choice[key] === FIRST_CHOICE[key] ? null : choice[key]]),
    ),
  );
  if (route.view === 'overview') {
    const isStale = (key: keyof Choice): boolean => choice[key] !== overviewChoice[key];
    for (const { id, follows, markup } of switchedSections(data)) {
      if (follows.some(isStale)) render(find(`#${id}`), markup(choice));
    }
    overviewChoice = choice;
  }
  if (route.view === 'case') {
    render(views.case, [
      html`<nav><a href="#">Overview</a> › <b>${route.name}</b></nav>`,
      html`<section>
        <h2>Trials</h2>
        ${trialsTable(data, route.trials)}
      </section>`,
      curvesSection(data, route.trials, { ...choice, tag: '' }),
      labelsSection(data, route.trials, { ...choice, tag: '' }),
    ]);
  }
}

/** A switch that a link leaves out stays as it is. On a revisit, it was at its first value. */
function followAddress(): void {
  const [previous, revisit, address] = [route.view, isRevisit(), readAddress()];
  if (previous === 'overview') overviewScroll = scrollY;
  route = routeOf(data, location.hash);
  for (const key of SWITCHES[route.view]) {
    const value = address.get(key) ?? (revisit ? FIRST_CHOICE : choice)[key];
    if (isChoice(data, key, value)) choice = { ...choice, [key]: value };
  }
  for (const [name, element] of Object.entries(views)) element.hidden = name !== route.view;
  showChoice();
  if (route.view === 'step') void stepView.show(route, choice, revisit);
  if (route.view === 'overview') render(find('#problem'), route.problem && html`<p class="note">${route.problem}</p>`);
  if (route.view !== previous) scrollTo(0, route.view === 'overview' ? overviewScroll : 0);
}

function choose(key: string, value: string): void {
  choice = { ...choice, [key]: value };
  showChoice();
}

for (const view of [views.overview, views.case]) {
  on(view, 'change', 'select', ({ name, value }) => choose(name, value));
  on(view, 'click', '[data-choice]', ({ dataset, value }) => {
    choose(String(dataset.choice), value);
    find('[name=measure]', view).scrollIntoView();
  });
}

addEventListener('hashchange', followAddress);
followAddress();
document.body.dataset.ready = 'true';
