// The call to ITK. The build puts the code of itk-wasm that it needs into this file, with the WebAssembly beside it.
import { morphologicalContourInterpolationNode } from '@itk-wasm/morphological-contour-interpolation';
import type { GridSize } from 'segsim/editor';

/** Fills the slices between `keySlices`, which lie across the third axis, by morphological contour interpolation. */
export async function fillBetweenSlices(data: Uint8Array, size: GridSize, keySlices: number[]): Promise<Uint8Array> {
  const { outputImage } = await morphologicalContourInterpolationNode(
    {
      imageType: { dimension: 3, componentType: 'uint8', pixelType: 'Scalar', components: 1 },
      name: 'mask',
      origin: [0, 0, 0],
      spacing: [1, 1, 1],
      direction: Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1),
      size: [...size],
      metadata: new Map(),
      data,
    },
    {
      axis: 2,
      label: 1,
      useCustomSlicePositions: true,
      labeledSliceIndicesAxis: 2,
      labeledSliceIndicesLabel: 1,
      labeledSliceIndices: keySlices,
    },
  );
  if (!(outputImage?.data instanceof Uint8Array)) throw new Error('ITK gave no result');
  return outputImage.data;
}
