// Times `segsim grade` on 1,000 generated pairs of 512×512 PNGs, beside a SciPy script whose distances it must match.
// Usage: node dist/bench/grade.js [PYTHON]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DETECTION_FEATURES, writeOracle, writePng } from '../simulations/graphic/files.js';
import { range } from '../src/base/collections.js';
import { packageFile } from '../src/base/package.js';
import { seededRandom } from '../src/base/random.js';
import { largest } from '../src/base/summary-statistics.js';
import { textTable } from '../src/base/text-table.js';
import type { Grades } from '../src/oracles/graphic/grades-schema.js';
import { union } from '../src/volume/mask-algebra.js';
import { MaskBuilder, type Mask } from '../src/volume/mask.js';

const [PAIRS, SIDE] = [1000, 512];
const [python = process.env.SEGSIM_PYTHON ?? 'python3'] = process.argv.slice(2);

function raggedDisc([x, y, radius]: readonly number[], fray: () => number): Mask {
  const builder = new MaskBuilder([SIDE, SIDE, 1]);
  for (let row = y - radius; row <= y + radius; row++) {
    const half = Math.round(Math.sqrt(radius ** 2 - (row - y) ** 2));
    builder.add(row * SIDE + x - half - fray(), row * SIDE + x + half + 1 + fray());
  }
  return builder.finish();
}

function writePairs(folder: string): void {
  const random = seededRandom('grade benchmark');
  const place = (): number => random.integer(120, SIDE - 120);
  for (const pair of range(PAIRS)) {
    const discs = range(random.integer(1, 4)).map(() => [place(), place(), random.integer(8, 110)]);
    for (const [name, mostFray] of Object.entries({ references: 1, outputs: random.integer(1, 8) })) {
      const parts = discs.map((disc) => raggedDisc(disc, () => random.integer(0, mostFray)));
      writePng(join(folder, name, `${pair}.png`), parts.reduce(union));
    }
  }
}

const rows: string[][] = [];

function timed(name: string, program: string, args: readonly string[]): unknown {
  const start = performance.now();
  const output = execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  rows.push([name, ((performance.now() - start) / 1000).toFixed(1)]);
  return JSON.parse(output);
}

const folder = mkdtempSync(join(tmpdir(), 'segsim-bench-'));
try {
  writePairs(folder);
  const [outputs, references] = [join(folder, 'outputs'), join(folder, 'references')];
  const grade = (name: string, features: readonly string[], ...flags: string[]): Grades => {
    const inputs = [outputs, '--references', references, '--oracle', writeOracle(folder, 'Canberra', features)];
    const command = [packageFile('dist/src/cli/main.js'), 'grade', ...inputs, '--beta', '0.02', '--json', ...flags];
    return timed(name, process.execPath, command) as Grades;
  };
  const [{ cases, pass_rate: passRate }] = grade('segsim, seven features', DETECTION_FEATURES).systems;
  grade('segsim, with Signature and the page', [...DETECTION_FEATURES, 'Signature'], '--sweep', '--out', folder);
  const peer = timed('SciPy, seven features', python, [packageFile('bench/grade.py'), outputs, references]);
  const gap = largest(cases.map((each) => Math.abs(each.distance - (peer as Record<string, number>)[each.case])));
  console.log(textTable([`${PAIRS} pairs of ${SIDE}×${SIDE}`, 'seconds'], rows));
  console.log(`\nThe pass rate is ${passRate}. Distances differ from SciPy's by at most ${gap.toExponential(0)}.`);
  if (!(gap < 1e-9)) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
