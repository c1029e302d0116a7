// Contact sheets of changed digits and lesions, to see that each is still what it was.
//   node dist/bench/metamorph-sheets.js OUT [SUITE.yaml]
import { join } from 'node:path';
import sliceOnly from '../editors/slice-only.js';
import { greyPng } from '../reports/metamorph/pictures.js';
import { html, type Content } from '../reports/page/html.js';
import { fieldOfView, INK, middleVoxel, sceneOf, type Layer } from '../reports/page/scene.js';
import { renderPage } from '../reports/page/shell.js';
import { slicePicture } from '../reports/page/slice-picture.js';
import { drawDigits } from '../simulations/digits/glyphs.js';
import { PAPER_PLAN, SEGMENTS } from '../simulations/digits/sources.js';
import { writeWhole } from '../src/base/files.js';
import { seededRandom } from '../src/base/random.js';
import type { Case } from '../src/cases/case.js';
import { loadCase } from '../src/cases/load.js';
import { inProcessHost } from '../src/editing/in-process-host.js';
import { pictureScene } from '../src/probes/metamorphic/classifier-subject.js';
import { editedMask } from '../src/probes/metamorphic/question.js';
import { editorSubjects } from '../src/probes/metamorphic/editor-subject.js';
import { changedPicture } from '../src/probes/metamorphic/engine.js';
import { planFollowUps } from '../src/probes/metamorphic/plan.js';
import { chooseRelations } from '../src/probes/metamorphic/relations.js';
import { warpMask } from '../src/probes/metamorphic/warp.js';
import { planCases } from '../src/suites/plan.js';
import { createUser, resolveUser } from '../src/user/named.js';
import type { Image } from '../src/volume/image.js';
import { VIEWS } from '../src/volume/view.js';

const STYLE = html`<style>
  .row {
    gap: 2px;
    margin-bottom: 2px;
  }
  .row > * {
    width: 178px;
  }
  .slice {
    width: 178px;
  }
  .row > img {
    width: 56px;
    image-rendering: pixelated;
  }
</style>`;

/** For each digit its source, and twelve each of the experiment's image-based and object-based cases, at random. */
async function digitRows(): Promise<Content> {
  const plan = { ...PAPER_PLAN, relations: await chooseRelations(PAPER_PLAN.relations), budget: 24 };
  return drawDigits().map((source, digit) => {
    const scene = pictureScene(source, SEGMENTS[digit], 0);
    const cases = planFollowUps(scene, plan, seededRandom(digit)).flatMap((batch) => batch.cases);
    const pictures = [source, ...cases.map((changes) => changedPicture(scene, changes).image as Image)]
      .map((image) => Buffer.from(greyPng(image, { min: 0, max: 255 })).toString('base64'))
      .map((png) => html`<img src="data:image/png;base64,${png}" />`);
    return html`<div class="row">${pictures}</div>`;
  });
}

const COLUMNS = {
  source: [],
  stretch: ['stretch'],
  bend: ['bend'],
  turn: ['turn'],
  move: ['move'],
  'all four': ['object'],
  'image family': ['shear', 'rotate', 'erode', 'blur', 'noise'],
};

/** A case's middle slice and that of its first correction, with every factor of some relations at its strongest. */
async function lesionRow(theCase: Case): Promise<Content> {
  const { subjects } = await editorSubjects({
    key: { case: theCase.name, editor: sliceOnly.name, user: 'volume', seed: 0 },
    theCase,
    user: await createUser(resolveUser('volume')),
    host: inProcessHost(sliceOnly),
    ...{ steps: 1, views: VIEWS, maxWrong: 0, maxWrongExact: 0 },
  });
  const [subject] = subjects;
  if (!subject) return null;
  const { grid, reference } = theCase;
  const box = fieldOfView([subject.scene.object], grid);
  const middle = middleVoxel(reference)?.[subject.question.interaction.axis];
  const columns: Content[] = [];
  for (const [title, names] of Object.entries(COLUMNS)) {
    const relations = await chooseRelations(names);
    const changes = relations.flatMap(({ factors }) => factors(subject.scene).flatMap((factor) => factor.slice(-1)));
    const followUp = subject.make(changes, 'object');
    if (!followUp) continue;
    const { warp } = changedPicture({ ...subject.scene, image: null }, changes);
    const layers: Layer[] = [
      { name: 'mask', mask: editedMask(followUp), colour: INK.mask, style: 'dashed' },
      {
        name: 'reference',
        mask: warp ? warpMask(reference, warp)() : reference,
        colour: INK.reference,
        style: 'outline',
      },
    ];
    const scene = sceneOf({ ...followUp, channels: undefined, layers, box });
    columns.push(html`<div>${title} ${slicePicture(scene, { slice: middle })} ${slicePicture(scene)}</div>`);
  }
  return html`<h3>${theCase.name}</h3>
    <div class="row">${columns}</div>`;
}

const [folder, suite] = process.argv.slice(2);
function writeSheet(name: string, rows: Content): void {
  writeWhole(join(folder, `${name}.html`), renderPage({ title: `Changed ${name}`, body: [STYLE, rows] }));
  console.log(join(folder, `${name}.html`));
}

writeSheet('digits', await digitRows());
const generated = (['lesion', 'vessel', 'organ'] as const).map((shape) => ({ name: shape, generate: { shape } }));
const rows: Content[] = [];
for (const source of await planCases(suite ? { suite } : { cases: generated })) {
  rows.push(await lesionRow(await loadCase(source, { warn: console.warn })));
}
writeSheet('lesions', rows);
