import type { CaseSituation } from '../measures/assess-case.js';
import type { Move, Player } from './user.js';

/**
 * A player who plans some moves from one look at the mask, and makes them all before looking again. One who `opens`
 * makes the first plan whatever the mask holds. An empty plan ends the trial.
 */
export function planningPlayer(plan: (situation: CaseSituation) => readonly Move[], opens: boolean): Player {
  let left: Move[] | undefined;
  const play = (situation: CaseSituation): Move | null => {
    if (!left?.length) left = [...plan(situation)];
    return left.shift() ?? null;
  };
  return Object.assign(play, { hasMovesPlanned: () => (left ? left.length > 0 : opens) });
}
