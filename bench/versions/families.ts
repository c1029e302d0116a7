// Four unlike editors, each with its versions and the pairs of them that are compared.
import { lazy, range } from '../../src/base/collections.js';
import { quiet } from '../../src/base/input-error.js';
import { loadCase } from '../../src/cases/load.js';
import type { EditorOptions } from '../../src/editing/contract.js';
import { Hosts } from '../../src/editing/hosts.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { erratic, prompted, type Skill } from './erratic.js';
import { flawedScans, predictions, type Pool } from './pool.js';
import { trialOf } from './simulate.js';
import { altered, versionOf, withoutImage, withoutMarks, withSlips, type Slips, type Version } from './tool.js';
import { trained, type Lesson, type Training } from './trained.js';

export interface Family {
  readonly pool: Pool;
  readonly user: string;
  /** Versions that were made in the same way. */
  readonly peers: readonly Version[];
  /** Whether they are equally good by construction. Otherwise each pair of them is measured. */
  readonly arePeersEqual: boolean;
  /** Versions that are meant to be better. They count as what they are measured to be. */
  readonly improved: Readonly<Record<string, Version>>;
  /** Retrained, and clearly worse. */
  readonly faulty: Readonly<Record<string, Version>>;
  /** Made with a mistake whose harm is not known. They count as what they are measured to be. */
  readonly mistaken?: Readonly<Record<string, Version>>;
  readonly stop?: () => Promise<void>;
}

const USUAL_SPECKS = 0.04;
const SLIPS = { ignored: { ignored: 0.25 }, specks: { specks: 7 * USUAL_SPECKS } };

function standIn(tool: typeof erratic, pool: Pool, better: Skill, lostInput: Skill): Family {
  const version = (training: string, skill: Skill = {}, slips: Slips = {}): Version =>
    withSlips(versionOf(tool(training, skill)), training, { specks: USUAL_SPECKS, ...slips });
  return {
    pool,
    user: 'click',
    peers: range(8).map((index) => version(`peer ${index}`)),
    arePeersEqual: true,
    improved: { better: version('better', better), cleaner: version('cleaner', {}, { specks: USUAL_SPECKS / 4 }) },
    faulty: {
      ignored: version('ignored', {}, SLIPS.ignored),
      specks: version('specks', {}, SLIPS.specks),
      'lost-input': version('lost-input', lostInput),
    },
  };
}

/** The clicks of a user who corrects the tuning cases with a good tool. */
async function lessonsOf({ tuning }: Pool): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  const teacher = versionOf((theCase, seed) => {
    const edit = erratic('teacher', { reach: 0.5, error: 0.15 })(theCase, seed);
    return (request) => (lessons.push({ theCase, request }), edit(request));
  });
  for (const source of tuning) await trialOf(teacher, await loadCase(source, { warn: quiet }), 'click');
  return lessons;
}

async function network(pool: Pool): Promise<Family> {
  const lessons = await lessonsOf(pool);
  const version = (training: Training): Version => {
    const model = lazy(() => versionOf(trained(lessons, training)));
    return (theCase) => model()(theCase);
  };
  return {
    pool,
    user: 'click',
    peers: range(10).map((seed) => version({ seed })),
    arePeersEqual: false,
    improved: {},
    faulty: {
      ignored: withSlips(version({ seed: 10 }), 'ignored', SLIPS.ignored),
      specks: withSlips(version({ seed: 11 }), 'specks', SLIPS.specks),
      'lost-input': withoutImage(version({ seed: 12 })),
    },
    mistaken: Object.fromEntries(
      (['labels-mirrored', 'adds-only', 'rate-too-high', 'image-lost'] as const).map((mistake, index) => [
        mistake,
        version({ seed: 13 + index, mistake }),
      ]),
    ),
  };
}

/** scikit-image's watershed, as the Python example wraps it. Its versions differ in their parameters. */
function watershed(pool: Pool): Family {
  const hosts = new Hosts({ editMs: 600_000, openMs: 600_000 });
  const launch = resolveEditor(`exec:${process.env.SEGSIM_PYTHON ?? 'python3'} -m segsim_watershed`, '.');
  const version =
    (options: EditorOptions): Version =>
    ({ image }) =>
      altered(hosts.of(launch), { image, options });
  const tuned = (index: number): Version =>
    version({ reach_mm: 6 + 0.1 * (index % 3), smoothing_mm: 0.94 + 0.03 * index });
  return {
    pool,
    user: 'volume',
    peers: range(4).map((index) => tuned(index)),
    arePeersEqual: false,
    improved: {},
    faulty: {
      ignored: withSlips(tuned(4), 'ignored', SLIPS.ignored),
      specks: withSlips(tuned(4), 'specks', SLIPS.specks),
      'lost-input': withoutMarks(tuned(4)),
    },
    mistaken: { 'image-lost': withoutImage(tuned(4)) },
    stop: () => hosts.stop(),
  };
}

export const FAMILIES: Readonly<Record<string, (data: string) => Family | Promise<Family>>> = {
  erratic: (data) => standIn(erratic, predictions(data), { reach: 1.1, error: 0.2 }, { losesIntent: true }),
  prompted: (data) =>
    standIn(prompted, predictions(data, { fromEmpty: true }), { reach: 0.55, error: 0.4 }, { forgets: true }),
  network: (data) => network(flawedScans(data)),
  watershed: (data) => watershed(flawedScans(data)),
};
