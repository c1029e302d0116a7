// What hosting adds to a step on a full clinical grid, for each way to run an editor.
// node dist/bench/exec-overhead.js CASE_FOLDER, which holds reference.nii.gz. SEGSIM_PYTHON names a Python with NumPy.
import { resolve } from 'node:path';
import { textTable } from '../src/base/text-table.js';
import { loadCase } from '../src/cases/load.js';
import { resolveEditor } from '../src/editing/spec.js';
import { hostedStepMs, python, pythonStepMs } from './hosting.js';

const COPYING = `
import json, shutil, sys
answers = {"hello": "hello", "open": "ready", "edit": "done"}
for request in map(json.loads, sys.stdin):
    if request["type"] == "edit":
        shutil.HOW(request["mask"], request["output"])
    print(json.dumps({"type": answers[request["type"]], "name": "copy", "accepts": ["sketch"]}), flush=True)`;

const scene = await loadCase(
  { name: 'bench', reference: resolve(process.argv[2], 'reference.nii.gz') },
  { warn: console.error },
);
const timesMs = {
  'a module that returns a patch': await hostedStepMs(resolveEditor('slice-only', '.'), scene),
  'exec:, with the Python helper': await pythonStepMs(scene),
  'exec:, renaming the mask to the output': await hostedStepMs(python(COPYING.replace('HOW', 'move')), scene),
  'exec:, copying the mask to the output': await hostedStepMs(python(COPYING.replace('HOW', 'copyfile')), scene),
};
const rows = Object.entries(timesMs).map(([name, ms]) => [name, ms.toFixed(1)]);
console.log(textTable([`editor, on ${scene.grid.size.join('×')} voxels`, 'median ms per step'], rows));
