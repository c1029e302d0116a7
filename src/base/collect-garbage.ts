import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { lazy } from './collections.js';

/** Node shows its collector only to a context that is made after this flag is set. */
const collector = lazy(() => {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as () => void;
});

/** Frees unused memory now. Left to itself, Node would first let several large arrays pile up. */
export const collectGarbage = (): void => collector()();
