// The jobs of a metamorphic test, each of which may run on a thread of its own: one trial, or one picture.
import { join } from 'node:path';
import { characterPictures, editPictures, violationCard } from '../../reports/metamorph/pictures.js';
import type { Content } from '../../reports/page/html.js';
import { renderPage } from '../../reports/page/shell.js';
import { writeWhole } from '../base/files.js';
import type { Case } from '../cases/case.js';
import { createClassifierHost, type PlannedClassifier } from '../probes/metamorphic/classifier-host.js';
import { classifierSubject, type LabelledPicture } from '../probes/metamorphic/classifier-subject.js';
import { editorSubjects } from '../probes/metamorphic/editor-subject.js';
import type { Tolerances } from '../probes/metamorphic/follow-up.js';
import { probe, type Breach, type Subject, type Tally, type Violation } from '../probes/metamorphic/engine.js';
import type { Findings } from '../probes/metamorphic/findings.js';
import type { Remark, SavedViolation } from '../probes/metamorphic/stored.js';
import { chooseRelations } from '../probes/metamorphic/relations.js';
import { storeEdit, storePicture, type Origin } from '../probes/metamorphic/store-violation.js';
import type { EditorLaunch } from '../editing/host.js';
import type { Hosts } from '../editing/hosts.js';
import { createUser } from '../user/named.js';
import type { Image } from '../volume/image.js';

export interface Settings extends Tolerances {
  /** Names, and absolute paths of modules. */
  readonly relations: readonly string[];
  readonly combine: boolean;
  readonly budget: number;
  readonly keep: number;
  readonly images: boolean;
  readonly out: string;
}

export interface Order {
  readonly index: number;
  /** For people who watch the progress. */
  readonly name: string;
  readonly settings: Settings;
}

export interface TrialOrder extends Order {
  readonly origin: Origin;
  readonly launch: EditorLaunch;
}

export interface PictureOrder extends Order {
  readonly classifier: PlannedClassifier;
  readonly seed: number;
}

export interface JobFindings extends Findings {
  /** For the page: the markup that shows each relation's first violation, by its folder. */
  readonly cards: ReadonlyMap<string, string>;
}

/** Saves a violation's input in a folder, and gives the command that repeats it and its pictures. */
type Store<Input, Found> = (
  folder: string,
  input: Input,
  breach: Found,
  change: string,
) => Promise<[replay: string, pictures: Content]>;

/** Probes the sources of one job, and gathers what they show. */
class Gatherer {
  private readonly tallies: Tally[] = [];
  private readonly violations: SavedViolation[] = [];
  private readonly cards = new Map<string, string>();

  constructor(private readonly order: Order) {}

  async probe<Input, Found extends Breach>(subject: Subject<Input, Found>, store: Store<Input, Found>): Promise<void> {
    const { index, settings } = this.order;
    const keep = async (violation: Violation, input: Input, breach: Found): Promise<void> => {
      const folder = join(settings.out, 'violations', `${index + 1}-${this.violations.length + 1}`);
      const [replay, pictures] = await store(folder, input, breach, violation.change);
      const saved = { ...violation, folder, replay };
      const card = violationCard(saved, pictures);
      writeWhole(join(folder, 'violation.html'), renderPage({ title: `Violation of ${saved.relation}`, body: card }));
      if (!this.violations.some(({ relation }) => relation === saved.relation)) this.cards.set(folder, card.markup);
      this.violations.push(saved);
    };
    const plan = { ...settings, relations: await chooseRelations(settings.relations) };
    this.tallies.push(...(await probe(subject, plan, { most: settings.keep, keep })));
  }

  findings(failures: readonly Remark[], notes: readonly Remark[]): JobFindings {
    return { tallies: this.tallies, violations: this.violations, cards: this.cards, failures, notes };
  }
}

export async function probeTrial(theCase: Case, order: TrialOrder, hosts: Hosts): Promise<JobFindings> {
  const { settings, origin } = order;
  const { key, editor, user } = origin;
  const { subjects, failures, notes } = await editorSubjects({
    ...origin.settings,
    ...settings,
    key,
    theCase,
    user: await createUser(user),
    views: user.views,
    host: hosts.of(order.launch),
    options: editor.options,
  });
  const gatherer = new Gatherer(order);
  for (const subject of subjects) {
    await gatherer.probe(subject, async (folder, followUp, breach, change) => [
      storeEdit(
        folder,
        origin,
        { source: subject, change, followUp: await subject.leanest(followUp, breach), breach },
        settings,
      ),
      editPictures(subject, followUp, breach, settings.images),
    ]);
  }
  return gatherer.findings(failures, notes);
}

export async function probePicture(picture: LabelledPicture, order: PictureOrder, hosts: Hosts): Promise<JobFindings> {
  const { name, spec, launch } = order.classifier;
  const host = hosts.kept(JSON.stringify(launch), (timeouts, ended) => createClassifierHost(launch, timeouts, ended));
  const subject = await classifierSubject(name, host, picture, order.seed);
  const source = subject.scene.image as Image;
  const gatherer = new Gatherer(order);
  const misreading = await subject.check(source);
  if (misreading) {
    const remark = { program: name, source: subject.source, message: misreading.summary };
    return misreading.failed || picture.isRequired ? gatherer.findings([remark], []) : gatherer.findings([], [remark]);
  }
  await gatherer.probe(subject, async (folder, changed) => [
    storePicture(folder, spec, changed, picture.label),
    order.settings.images && characterPictures(source, changed),
  ]);
  return gatherer.findings([], []);
}
