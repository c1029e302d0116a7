import { writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { unpack } from '../../reports/page/packing.js';
import { openRun } from '../../src/runs/open.js';
import { tryEditor } from '../../src/workflows/try.js';
import { scanFolder } from '../servers/support.js';

/** Sets the voxels that were drawn. It notes what it remembers, and crashes on the grid's first voxel. */
const PENCIL = `
  import { writeFileSync } from 'node:fs';
  export default { name: 'pencil', accepts: ['sketch', 'click', 'scribble', 'box', 'lasso', 'box3d'], open({ size: [nx, ny] }) {
    const memory = [];
    return { edit(mask, { intent, strokes: [{ voxels }] }, { undo }) {
      if (String(voxels[0].slice(0, 2)) === '0,0') process.exit(7);
      if (undo) memory.pop();
      memory.push(voxels[0]);
      writeFileSync(new URL('memory.json', import.meta.url), JSON.stringify(memory));
      for (const [x, y, z] of voxels) mask[x + nx * (y + ny * z)] = intent === 'add';
      return mask;
    } };
  } };`;

export function desk() {
  const folder = scanFolder();
  writeFileSync(folder.at('pencil.mjs'), PENCIL);
  const trial = (index = 0) => openRun(folder.at('sitting')).trialAt(index);

  /** Starts a sitting, or goes on with it. */
  async function sit(options = {}) {
    const ending = new AbortController();
    const { at, files } = folder;
    let result;
    const url = await new Promise<string>((resolve, reject) => {
      const usual = {
        cases: [{ ...files, name: 'scan', label: 1 }],
        editors: [at('pencil.mjs')],
        name: 'Ana',
        out: at('sitting'),
      };
      const onReady = (sitting) => resolve(sitting.url);
      result = tryEditor({ ...usual, regressions: at('kept.yaml'), onReady, signal: ending.signal, ...options });
      result.catch(reject);
    });
    const end = () => (ending.abort(), result);
    onTestFinished(end);

    let standing;
    async function ask(route: string, body?: object) {
      const headers = { origin: new URL(url).origin };
      const post = body && { method: 'POST', headers, body: JSON.stringify({ ...standing, masks: [], ...body }) };
      const response = await fetch(url + route, post);
      if (!response.ok) throw new Error(await response.text());
      if (route === 'keep') return response.text();
      const value = unpack(gunzipSync(await response.arrayBuffer()));
      return route.startsWith('backdrop') ? value : (standing = value);
    }
    const draw = (path, fields = {}) =>
      ask('draw', {
        kind: 'click',
        intent: 'add',
        view: 'axial',
        label: 1,
        lookMs: 1500,
        drawMs: 250,
        path,
        ...fields,
      });
    return { url, end, ask, draw };
  }
  return { ...folder, trial, sit };
}
