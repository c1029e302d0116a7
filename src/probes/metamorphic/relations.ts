// The relations of a test: the built-in ones, a user's own, and the choice among them by name.
import { isModulePath } from '../../base/files.js';
import { InputError, suggest } from '../../base/input-error.js';
import { EXACT_RELATIONS } from './exact-relations.js';
import { IMAGE_RELATIONS } from './image-relations.js';
import { OBJECT_RELATIONS } from './object-relations.js';
import { FAMILIES, type Relation } from './relation.js';
import { loadRelation } from './user-relation.js';

const BUILT_IN = [...EXACT_RELATIONS, ...IMAGE_RELATIONS, ...OBJECT_RELATIONS];
const ALL = 'composite';

/** The relations meant by names of relations, of families, `composite`, and absolute paths of modules. */
export async function chooseRelations(names: readonly string[]): Promise<Relation[]> {
  const groupsOf = ({ name, family }: Relation): string[] => [ALL, family, name];
  const valid = [...new Set([ALL, ...FAMILIES, ...BUILT_IN.map(({ name }) => name)])];
  const unknown = names.find((name) => !isModulePath(name) && !valid.includes(name));
  if (unknown !== undefined) {
    const remedy = `${suggest(unknown, valid)} Or give a module's path.`;
    throw new InputError({ problem: `there is no relation "${unknown}"`, remedy });
  }
  const chosen = BUILT_IN.filter((relation) => groupsOf(relation).some((group) => names.includes(group)));
  for (const file of new Set(names.filter(isModulePath))) {
    const relation = await loadRelation(file);
    if (chosen.some(({ name }) => name === relation.name)) {
      throw new InputError({ file, problem: `another relation is called "${relation.name}"`, remedy: 'Rename it.' });
    }
    chosen.push(relation);
  }
  return chosen;
}
