// What the page of a sitting may ask for.
import { z } from 'zod';
import { packed, FOR_IMAGES } from '../../../reports/page/shell.js';
import { interactionDrawn } from '../../../reports/try/drawing.js';
import { tryPage } from '../../../reports/try/page.js';
import { InputError } from '../../base/input-error.js';
import { GESTURES } from '../../editing/contract.js';
import { checked } from '../../formats/yaml.js';
import { isOnGrid } from '../../volume/grid.js';
import { VIEW_AXES, VIEWS } from '../../volume/view.js';
import type { Reply, serveOnLoopback } from '../oracle/loopback.js';
import type { Correction, Stroke } from './correction.js';
import { keepAsRegression } from './regression.js';
import { backdropOf, revisionOf, standingOf } from './shown.js';
import type { Sitting } from './sitting.js';

const RELOAD = 'Reload the page.';

const changeSchema = z.looseObject({ trial: z.int(), revision: z.string() });
const strokeSchema = z.looseObject({
  kind: z.enum(GESTURES),
  intent: z.enum(['add', 'remove']),
  view: z.enum(VIEWS),
  path: z.array(z.tuple([z.int(), z.int(), z.int()])).min(1),
  label: z.int(),
  lookMs: z.number().min(0),
  drawMs: z.number().min(0),
});

async function strokeIn(fields: unknown, correction: Correction): Promise<Stroke> {
  const { label, lookMs, drawMs, ...drawn } = checked(strokeSchema, fields, RELOAD);
  const { grid, labels } = correction.place.theCase;
  const across = VIEW_AXES[drawn.view][2];
  const fits =
    (await correction.open()).info.accepts.includes(drawn.kind) &&
    correction.masks.has(label) &&
    drawn.path.every(
      (voxel) => isOnGrid(voxel, grid.size) && (drawn.kind === 'box3d' || voxel[across] === drawn.path[0][across]),
    );
  if (!fits)
    throw new InputError({
      problem: 'that stroke does not lie in one slice of this case, or is not for this editor',
      remedy: 'Draw it again.',
    });
  const timing = { lookMs: Math.round(lookMs), drawMs: Math.round(drawMs) };
  return { interaction: interactionDrawn(drawn, grid), ...(labels && { label }), timing };
}

interface Settings {
  readonly person: string;
  readonly showsReference: boolean;
  readonly regressions: string;
}

/** `idle` settles once the requests in hand are answered. */
export function routesOf(
  sitting: Sitting,
  { person, showsReference, regressions }: Settings,
): { routes: Parameters<typeof serveOnLoopback>[0]; idle(): Promise<unknown> } {
  // Several tabs may ask at once, and the editor does one thing at a time.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn(trial: number, work: (correction: Correction) => Reply | Promise<Reply>): Promise<Reply> {
    const reply = queue.then(async () => work(await sitting.correction(trial)));
    queue = reply.catch(() => undefined);
    return reply;
  }

  const standing = (trial: number, correction: Correction): Reply => ({
    type: 'application/gzip',
    body: packed(standingOf(sitting, trial, correction, showsReference), { level: 1 }),
  });

  const onCurrent =
    (work: (correction: Correction, trial: number, fields: unknown) => Reply | Promise<Reply>) =>
    (_: URLSearchParams, body: string): Promise<Reply> => {
      const { trial, revision, ...fields } = checked(changeSchema, JSON.parse(body), RELOAD);
      return inTurn(trial, (correction) => {
        if (revision === revisionOf(correction)) return work(correction, trial, fields);
        const problem = 'this case was changed in another tab, so what you just did here was left out';
        throw new InputError({ problem, remedy: 'The page now shows the case as it stands.' });
      });
    };

  const saving = (change: (correction: Correction, fields: unknown) => unknown): ReturnType<typeof onCurrent> =>
    onCurrent(async (correction, trial, fields) => {
      await change(correction, fields);
      sitting.save(trial, correction);
      return standing(trial, correction);
    });

  const trialIn = (query: URLSearchParams): number => Number(query.get('trial') || sitting.usualTrial);

  return {
    idle: () => queue,
    routes: {
      'GET /': () => ({ type: 'text/html', body: tryPage(person) }),
      'GET /standing': (query) => {
        const trial = trialIn(query);
        return inTurn(trial, (correction) => standing(trial, correction));
      },
      'GET /backdrop': (query) =>
        inTurn(trialIn(query), async (correction) => ({
          type: 'application/gzip',
          body: packed(await backdropOf(correction, showsReference), FOR_IMAGES),
        })),
      'POST /draw': saving(async (correction, fields) => {
        const { steps } = sitting.prepared.plan.settings;
        if (correction.whole.steps.length > steps)
          throw new InputError({
            problem: `this case has had its ${steps} steps`,
            remedy: 'Press D to go on to the next.',
          });
        await correction.draw(await strokeIn(fields, correction));
      }),
      'POST /undo': saving((correction) => correction.takeBack(true)),
      'POST /redo': saving((correction) => correction.takeBack(false)),
      'POST /finish': saving((correction) => (correction.isFinished = true)),
      'POST /keep': onCurrent((correction) => ({
        body: keepAsRegression(correction, sitting.prepared.manifest, regressions),
      })),
    },
  };
}
