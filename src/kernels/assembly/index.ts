// The kernels that run as WebAssembly. This folder is AssemblyScript, which ../workspace.ts loads once it is compiled.
export { eroded } from './boundary';
export { measureByBox } from './box-distances';
export {
  cornerForest,
  faceForest,
  keepLargestOfEachSlice,
  numberTrees,
  sliceCounts,
  voxelsAndFirsts,
} from './components';
export { reserveMask } from './mask';
export { coronal, sagittal } from './reslice';
export { setSpacing } from './spacing';
export { measureByVoxels } from './voxel-distances';
export { releaseTo, reserve, stackTop } from './workspace';
