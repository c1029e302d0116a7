// Two versions of an editor through the whole gate, in this process.
import { caseRecordOf } from '../../src/runs/manifest.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { lockstepTrial } from '../../src/gate/lockstep-trial.js';
import { pairOf } from '../../src/gate/pair-trials.js';
import { trialOn } from '../support/trials.js';
import { judged } from './pairs.js';

const hostOf = (version, theCase) => (typeof version === 'function' ? version(theCase) : inProcessHost(version));

/**
 * Runs a base on some cases, and gives the function that judges another version by it. A version is an editor, or a
 * function from a case to a host.
 */
export async function gateBy(base, cases, { user = 'volume', steps = 10 } = {}) {
  const trial = (version, theCase) => trialOn(theCase, { user, steps, host: hostOf(version, theCase) });
  const recorded = await Promise.all(cases.map((theCase) => trial(base, theCase)));
  return async (next, margins = {}) => {
    const pairs = cases.map(async (theCase, index) => {
      const record = { ...caseRecordOf(theCase, { name: theCase.name, generate: {} }), start: theCase.start };
      const pair = pairOf(recorded[index], await trial(next, theCase), record, theCase);
      const lockstep = await lockstepTrial({ host: hostOf(next, theCase), options: {} }, theCase, recorded[index]);
      return { ...pair, lockstep };
    });
    return judged(await Promise.all(pairs), margins, { steps });
  };
}
