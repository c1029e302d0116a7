import type { Warn } from '../base/input-error.js';
import type { EditorHost, Timeouts } from './host.js';
import { kindOf, type EditorLaunch } from './kinds.js';
import { supervise } from './supervise.js';

/** A host that starts its process when it is first needed, and none once `ended` is aborted. Call `stop` when done. */
export const createHost = (launch: EditorLaunch, timeouts: Timeouts, ended?: AbortSignal, warn?: Warn): EditorHost =>
  supervise((log) => {
    ended?.throwIfAborted();
    return kindOf(launch).start(launch, timeouts, log);
  }, warn);
