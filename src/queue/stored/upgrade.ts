// The one place where a job of any format becomes today's.
import { InputError } from '../../base/input-error.js';
import { VERSION } from '../../base/package.js';
import { upgradedManifest } from '../../runs/stored/upgrade.js';
import { USER_RULES_VERSION } from '../../user/user.js';
import { JOB_FORMAT, type TrialJob } from '../messages.js';
import { anyJob } from './job-formats.js';

const remedy = 'Install the same version on every machine.';

/** Refuses a job that is damaged, or that comes from a segsim whose trials would go otherwise than this one's. */
export function upgradedJob(json: unknown): TrialJob {
  const { data: job, error } = anyJob.safeParse(json);
  if (!job) {
    const where = error.issues[0].path.join('.');
    throw new InputError({ problem: `segsim ${VERSION} cannot read a job of the run (its ${where})`, remedy });
  }
  const { format, versions, order, theCase } = job;
  if (versions.user !== USER_RULES_VERSION || (format === JOB_FORMAT && versions.segsim !== VERSION)) {
    throw new InputError({ problem: `segsim has version ${VERSION}, but the run's has ${versions.segsim}`, remedy });
  }
  // A job is a run of one trial, and each of its formats goes with that of a run.
  const { settings, cases, users } = upgradedManifest({
    format,
    versions,
    settings: order.settings,
    cases: [theCase],
    editors: [{ name: order.key.editor, spec: '', options: order.options }],
    users: [order.user],
    seeds: [order.key.seed],
    oracles: [],
  });
  return { ...job, format: JOB_FORMAT, order: { ...order, settings, user: users[0] }, theCase: cases[0] };
}
