export { niftiHeader } from './nifti/write.js';
