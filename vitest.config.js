import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The installs take minutes, and would otherwise start last and run alone. */
class InstallFirst extends BaseSequencer {
  async sort(files) {
    const isInstall = ({ moduleId }) => Number(/(install|wheel)\.test\.ts$/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isInstall(b) - isInstall(a));
  }
}

export default defineConfig({
  resolve: {
    alias: [
      { find: /^segsim\/editor$/, replacement: source('src/editing/editor.ts') },
      { find: /^segsim$/, replacement: source('src/index.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many tests wait for a process, a server or the registry.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: InstallFirst },
    // Node parses extra certificates at every start, and of a thousand processes only npm needs them.
    env: { NODE_EXTRA_CA_CERTS: '', CERTS_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '' },
  },
});
