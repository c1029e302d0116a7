// The thread of run.ts. It answers with the image that ITK reads from one file, or with nothing if ITK fails.
// bundle.mjs puts itk-wasm into this file's build, so only types may be imported from it.
import { parentPort, workerData } from 'node:worker_threads';
import {
  gdcmReadImageNode,
  giplReadImageNode,
  mghReadImageNode,
  mincReadImageNode,
  niftiReadImageNode,
  tiffReadImageNode,
} from '@itk-wasm/image-io';
import type { ItkJob } from './run.js';

const READERS = {
  dicom: gdcmReadImageNode,
  gipl: giplReadImageNode,
  mgh: mghReadImageNode,
  minc: mincReadImageNode,
  analyze: niftiReadImageNode,
  tiff: tiffReadImageNode,
};

const { reader, file, headerOnly } = workerData as ItkJob;
const result = await READERS[reader](file, { informationOnly: headerOnly }).catch(() => undefined);
parentPort?.postMessage(result?.couldRead ? result.image : undefined);
