// Run by the build. itk-wasm depends on some 200 packages that segsim never calls, so it is a development dependency:
// each file that imports it is built with just the code that it uses, and gets the WebAssembly modules and licences.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';

/** Leaves segsim's own modules out, and lets esbuild drop every module of a package that is not called. */
const onlyWhatIsCalled = {
  name: 'only-what-is-called',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData || kind === 'entry-point') return undefined;
      if (!importer.includes('node_modules') && !path.includes('itk-wasm')) return { path, external: true };
      return { ...(await bundler.resolve(path, { kind, resolveDir, pluginData: true })), sideEffects: false };
    });
  },
};

const { metafile } = await build({
  entryPoints: globSync(['src/formats/itk/thread.ts', 'editors/*/itk.ts']),
  outbase: '.',
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  metafile: true,
  plugins: [onlyWhatIsCalled],
  logLevel: 'error',
});

/** The function in `NAME-node.js` loads `pipelines/NAME.js` and `pipelines/NAME.wasm.zst` from beside itself. */
function copyModules(sources, folder) {
  rmSync(join(folder, 'pipelines'), { recursive: true, force: true });
  mkdirSync(join(folder, 'pipelines'));
  for (const source of sources) {
    for (const ending of ['.js', '.wasm.zst']) {
      const module = join('pipelines', basename(source, '-node.js') + ending);
      if (existsSync(join(dirname(source), module))) copyFileSync(join(dirname(source), module), join(folder, module));
    }
  }
}

function licenceOf(packageFolder) {
  const { name, version } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  const file = readdirSync(packageFolder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}\n\n${readFileSync(join(packageFolder, file), 'utf8')}`;
}

const COMPILED_IN = `The WebAssembly modules in pipelines/ are unchanged copies from the packages below. They are compiled from the
Insight Toolkit (ITK, Apache License 2.0, copyright NumFOCUS) and from libraries that it includes, such as GDCM, CharLS,
OpenJPEG, libjpeg, libtiff, libminc, HDF5, niftilib and zlib. Their notices are in Modules/ThirdParty of
https://github.com/InsightSoftwareConsortium/ITK.
`;

for (const [output, { inputs }] of Object.entries(metafile.outputs)) {
  const sources = Object.keys(inputs).filter((source) => inputs[source].bytesInOutput > 0);
  const packages = new Set(sources.flatMap((source) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(source)?.[0] ?? []));
  copyModules(sources, dirname(output));
  writeFileSync(
    join(dirname(output), 'LICENSES.txt'),
    [COMPILED_IN, ...[...packages].map(licenceOf)].join(`\n${'-'.repeat(80)}\n`),
  );
}
