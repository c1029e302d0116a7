// The endings of volume files, which match in any letter case.

export const ENDINGS = {
  nifti: /\.nii(\.gz)?$/i,
  nrrd: /(\.seg)?\.(nrrd|nhdr)$/i,
  metaImage: /\.mh[ad]$/i,
  png: /\.png$/i,
  dicom: /\.(dcm|dicom|ima)$/i,
  /** Analyze and NIfTI pairs keep the header and the voxels in two files. */
  pair: /\.(hdr|img)(\.gz)?$/i,
  mgh: /\.(mgz|mgh(\.gz)?)$/i,
  tiff: /(\.ome)?\.tiff?$/i,
  minc: /\.mnc2?(\.gz)?$/i,
  gipl: /\.gipl(\.gz)?$/i,
};
export type Format = keyof typeof ENDINGS;

const FORMATS = Object.keys(ENDINGS) as Format[];

export const VOLUME_ENDING = new RegExp(FORMATS.map((format) => ENDINGS[format].source).join('|'), 'i');

export const formatOf = (file: string): Format | undefined => FORMATS.find((format) => ENDINGS[format].test(file));

/** A file's name without its format's ending; undefined if it has none that we know. */
export const volumeStem = (name: string): string | undefined =>
  VOLUME_ENDING.test(name) ? name.replace(VOLUME_ENDING, '') : undefined;

/** Whether a file in a folder stands for a volume. An .img file holds only the voxels of some header. */
export const namesVolume = (name: string): boolean => VOLUME_ENDING.test(name) && !/\.img(\.gz)?$/i.test(name);
