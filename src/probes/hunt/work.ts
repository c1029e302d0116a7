// The search of one case as a job of the pool.
import type { Case } from '../../cases/case.js';
import type { Hosts } from '../../editing/hosts.js';
import type { Work } from '../../pool/lanes.js';
import type { TrialOrder } from '../../execution/trial-work.js';
import { searchCase, type Searched } from './search.js';
import type { HuntSettings } from './stored.js';

export interface SearchOrder extends TrialOrder {
  readonly hunt: HuntSettings;
}

export function performSearch(theCase: Case, order: SearchOrder, hosts: Hosts): Promise<Searched> {
  const { hunt, key, launch, options, user } = order;
  return searchCase({ ...hunt, theCase, host: hosts.of(launch), options, user, seed: key.seed });
}

export const SEARCH_WORK: Work<Case, SearchOrder, Searched> = {
  perform: performSearch,
  file: 'dist/src/probes/hunt/work.js',
};
