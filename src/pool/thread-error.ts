import { InputError } from '../base/input-error.js';

/** A thread that ran out of memory is the user's to mend. Any other error stays as it is. */
export function explainThreadError(error: NodeJS.ErrnoException): Error {
  if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  return new InputError({
    problem: "a trial needs more memory than Node's heap has, as where a mask has tens of millions of separate errors",
    remedy: 'Raise the limit, as with NODE_OPTIONS=--max-old-space-size=16000. A run continues with --resume.',
  });
}
