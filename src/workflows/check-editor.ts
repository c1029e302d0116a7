import { createHost } from '../editing/create-host.js';
import { Hosts } from '../editing/hosts.js';
import { kindOf } from '../editing/kinds.js';
import { resolveEditor } from '../editing/spec.js';
import { runChecks } from '../probes/check-editor/check.js';
import type { EditorCheck } from '../probes/check-editor/result.js';
import { checkEditorOptions, type CheckEditorOptions } from '../schemas/check-editor.js';
import { typed } from '../suites/plan-editors.js';

/** Tries the editor contract on a small generated case. `spec` is as for `--editor`, from the working folder. */
export async function checkEditor(spec: string, given: CheckEditorOptions = {}): Promise<EditorCheck> {
  const {
    options = {},
    timeout = 120,
    labels,
    channels,
    prompts_only,
    warn = console.warn,
  } = checkEditorOptions.read(given);
  const launch = resolveEditor(spec, '.', { options });
  const timeouts = { editMs: 1000 * timeout, openMs: 1000 * timeout };
  const hosts = new Hosts(timeouts, warn);
  try {
    await hosts.reach(launch);
    return await runChecks({
      createHost: (own) => createHost(launch, own, undefined, hosts.warn),
      timeouts,
      optionsFor: (info) =>
        Object.fromEntries(
          Object.entries(options).map(([key, value]) => [key, typed({ name: info.name, info }, key, value)]),
        ),
      labelNames: labels,
      channelNames: channels,
      promptsOnly: prompts_only || kindOf(launch).adaptsModel,
    });
  } finally {
    await hosts.stop();
  }
}
