// The models of a MONAI Label server, and which of their labels are a case's.
import { z } from 'zod';
import { InputError, suggest } from '../../../base/input-error.js';
import { mapLabels } from '../../../volume/label-masks.js';
import { ANY_STRUCTURE, type MonaiLabelLaunch } from '../launch.js';
import type { Ask } from '../link.js';
import { jsonOf } from '../replies.js';

/** The types that take prompts. Without the option `model`, the first model of the first type is tested. */
const TYPES = ['deepedit', 'deepgrow', 'scribbles'] as const;
export const BACKGROUND = 'background';

const infoSchema = z.object({
  version: z.string().nullish(),
  models: z.record(
    z.string(),
    z.object({ type: z.string().nullish(), labels: z.unknown().optional(), dimension: z.number().nullish() }),
  ),
});

export interface Model {
  readonly name: string;
  readonly type: (typeof TYPES)[number];
  readonly is2d: boolean;
  /** Each label's value by its name. It may include the background. */
  readonly labels: ReadonlyMap<string, number>;
  readonly appVersion: string | null;
}

/** Apps give a model's labels as one name, as a list of names, or as values by name. */
function labelsOf(labels: unknown): Map<string, number> {
  if (!labels) return new Map();
  if (typeof labels === 'object' && !Array.isArray(labels))
    return new Map(Object.entries(labels).map(([name, value]) => [name, Number(value)]));
  const names = [labels].flat().map(String);
  return new Map(names.map((name) => [name, names.filter((each) => each !== BACKGROUND).indexOf(name) + 1]));
}

const structuresOf = ({ labels }: Model): string[] => [...labels.keys()].filter((name) => name !== BACKGROUND);

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, ' ');

/**
 * The model's name for a label. One without a name goes by its number, which is then taken as the model's value.
 * The server would pass over the clicks of an unknown label in silence.
 */
function structureCalled(name: string, model: Model, remedy: string): string {
  const structures = structuresOf(model);
  const found = structures.find((each) => plain(each) === plain(name) || String(model.labels.get(each)) === name);
  if (found !== undefined) return found;
  const problem = `the model ${model.name} has no label "${name}"`;
  throw new InputError({ problem, remedy: `${suggest(name, structures)} ${remedy}`.trim() });
}

/** For each label of a case, DeepEdit's name for it. `chosen`, the option `label`, is for a case with one. */
export function structuresFor(names: ReadonlyMap<number, string>, model: Model, chosen?: string): Map<number, string> {
  if (names.size > 1) {
    const remedy = 'Name the labels as the model does, or correct one at a time and set the option label.';
    return mapLabels(names, (name) => structureCalled(name, model, remedy));
  }
  const structures = structuresOf(model);
  return mapLabels(names, (name) => {
    if (chosen) return structureCalled(chosen, model, '');
    if (structures.length === 1 || name === ANY_STRUCTURE) return structures[0];
    if (!/^\d+$/.test(name)) return structureCalled(name, model, 'Set it with --option label=NAME.');
    const problem = `the case does not name its structure, and the model ${model.name} has several`;
    throw new InputError({ problem, remedy: `Set --option label=NAME to one of: ${structures.join(', ')}.` });
  });
}

/** Throws an InputError where the server lacks the model or the label that the options name. */
export async function modelOf(ask: Ask, { address, model: wanted, label }: MonaiLabelLaunch): Promise<Model> {
  const { version, models } = jsonOf(await ask({ method: 'GET', route: '/info/' }), infoSchema);
  const usable = TYPES.flatMap((type) =>
    Object.entries(models)
      .filter(([, entry]) => entry.type === type)
      .map(([name, { labels, dimension }]) => ({
        name,
        type,
        is2d: dimension === 2,
        labels: labelsOf(labels),
        appVersion: version ?? null,
      })),
  );
  const model = usable.find(({ name }) => !wanted || name === wanted);
  if (model) {
    if (label && model.type === 'deepedit') structureCalled(label, model, '');
    return model;
  }
  if (!wanted || usable.length === 0) {
    const problem = `the server at ${address} has no model that takes prompts`;
    throw new InputError({ problem, remedy: `Start it with one of these types: ${TYPES.join(', ')}.` });
  }
  const problem = Object.hasOwn(models, wanted)
    ? `the model ${wanted} is of the type ${models[wanted].type}, which takes no prompts`
    : `the server at ${address} has no model "${wanted}"`;
  throw new InputError({
    problem,
    remedy: suggest(
      wanted,
      usable.map(({ name }) => name),
    ),
  });
}
