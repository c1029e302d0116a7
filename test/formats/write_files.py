"""Writes one scan and one label map into a folder with nibabel, SimpleITK, tifffile and pydicom."""

import os
import sys

import imagecodecs
import nibabel as nib
import numpy as np
import pydicom
import SimpleITK as sitk
import tifffile
from pydicom import uid
from pydicom.encaps import encapsulate

# The same voxels and the same oblique grid as in other-writers.test.ts. Arrays are indexed [z, y, x].
Z, Y, X = np.indices((8, 11, 14))
SCAN = (31 * X - 70 * Y + 100 * Z).astype(np.int16)
LABELS = ((X + 2 * Y + 3 * Z) % 5).astype(np.uint8)
SPACING = np.array([0.75, 1.25, 2.5])
ORIGIN = np.array([-20, 12.5, 40])
DIRECTION = np.array([[0.96, -0.224, 0.168], [0.28, 0.768, -0.576], [0, 0.6, 0.8]])


def with_nibabel():
    lps = np.vstack([np.column_stack([DIRECTION * SPACING, ORIGIN]), [0, 0, 0, 1]])
    affine = np.diag([-1, -1, 1, 1]) @ lps
    for name, kind in {
        "nibabel.nii.gz": nib.Nifti1Image,
        "nibabel-2.nii": nib.Nifti2Image,
        "pair.hdr": nib.Nifti1Pair,
        "pair-2.img.gz": nib.Nifti2Pair,
        "nibabel.mgz": nib.MGHImage,
        "nibabel.mgh": nib.MGHImage,
        "analyze.img": nib.AnalyzeImage,
    }.items():
        kind(SCAN.T, affine).to_filename(name)
    nib.MGHImage(np.stack([SCAN.T, SCAN.T], -1), affine).to_filename("frames.mgz")

    # As many names as TotalSegmentator writes, after an extension of another kind.
    names = {1: "<![CDATA[spleen]]>", 2: "liver &amp; bile", **{key: f"rib_{key}" for key in range(3, 118)}}
    rows = "\n".join(f'<Label Key="{key}" Red="0.5" Alpha="1">{name}</Label>' for key, name in names.items())
    named = nib.Nifti1Image(LABELS.T, affine)
    named.header.extensions.append(nib.nifti1.Nifti1Extension(6, np.random.default_rng(1).bytes(9000)))
    named.header.extensions.append(nib.nifti1.Nifti1Extension(0, f"<LabelTable>{rows}</LabelTable>".encode()))
    named.to_filename("named.nii.gz")


def with_simpleitk():
    image = sitk.GetImageFromArray(SCAN)
    image.SetSpacing(SPACING)
    image.SetOrigin(ORIGIN)
    image.SetDirection(DIRECTION.ravel())
    for ending in ["nii.gz", "nrrd", "mha", "mnc", "gipl.gz"]:
        sitk.WriteImage(image, f"itk.{ending}", useCompression=True)
    for ending in ["nhdr", "mhd", "gipl"]:
        sitk.WriteImage(image, f"plain-{ending}.{ending}")
    image.SetMetaData("history", "Mon Jan  5 10:00:00 2026>>> mincresample in.mnc out.mnc")
    sitk.WriteImage(image, "history.mnc")


def with_tifffile():
    tifffile.imwrite("int32.tif", LABELS.astype(np.int32), compression="zlib")
    tifffile.imwrite("int64.tiff", LABELS.astype(np.int64), byteorder=">", bigtiff=True, tile=(16, 16))
    tifffile.imwrite("tiles.tif", SCAN, tile=(16, 16), compression="zlib")
    tifffile.imwrite("zstd.tif", LABELS, compression="zstd")
    tifffile.imwrite("palette.tif", LABELS, colormap=np.arange(768, dtype=np.uint16).reshape(3, 256) * 80)
    tifffile.imwrite("bits.tif", LABELS == 1)
    tifffile.imwrite("movie.tif", np.stack([LABELS, LABELS]), imagej=True, metadata={"axes": "TZYX"})
    tifffile.imwrite("colour.tif", LABELS[:3], photometric="rgb", planarconfig="separate")


def new_dataset(modality, sop_class, syntax):
    dataset = pydicom.Dataset()
    dataset.file_meta = pydicom.FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.Modality, dataset.SOPClassUID, dataset.SOPInstanceUID = modality, sop_class, uid.generate_uid()
    dataset.SeriesInstanceUID = "2.25.1"
    return dataset


def write_series(folder, syntax, encode=None):
    os.mkdir(folder)
    for z, values in enumerate(SCAN):
        ct = new_dataset("CT", uid.CTImageStorage, uid.ExplicitVRLittleEndian)
        ct.ImagePositionPatient = np.round(ORIGIN + z * SPACING[2] * DIRECTION[:, 2], 6).tolist()
        ct.ImageOrientationPatient = DIRECTION.T[:2].ravel().tolist()
        ct.PixelSpacing = [SPACING[1], SPACING[0]]
        ct.RescaleSlope, ct.RescaleIntercept = 1, -1024
        stored = (values + 1024).astype(np.uint16)
        ct.set_pixel_data(stored, "MONOCHROME2", 12)
        if encode:
            ct.PixelData = encapsulate([encode(stored)])
            ct.file_meta.TransferSyntaxUID = syntax
        elif syntax.is_compressed:
            ct.compress(syntax)
        ct.save_as(f"{folder}/{z}.dcm", enforce_file_format=True)


def write_named_structure(file, character_sets, name):
    structures = new_dataset("RTSTRUCT", uid.RTStructureSetStorage, uid.ImplicitVRLittleEndian)
    structures.SpecificCharacterSet = character_sets
    listed = pydicom.Dataset()
    listed.ROINumber, listed.ROIName = 1, name
    structures.StructureSetROISequence, structures.ROIContourSequence = [listed], []
    structures.save_as(file, enforce_file_format=True)


def with_pydicom():
    write_series("plain", uid.ExplicitVRLittleEndian)
    write_series("rle", uid.RLELossless)
    write_series("jpeg-ls", uid.JPEGLSLossless, imagecodecs.jpegls_encode)
    write_series(
        "jpeg-2000",
        uid.JPEG2000Lossless,
        lambda values: imagecodecs.jpeg2k_encode(values, codecformat="j2k", reversible=True, bitspersample=12),
    )
    write_named_structure("korean.dcm", ["", "ISO 2022 IR 149"], "PTV 간")
    write_named_structure("chinese.dcm", ["", "ISO 2022 IR 58"], "左肾 2")
    write_named_structure("gb18030.dcm", "GB18030", "肝脏")
    write_named_structure("japanese.dcm", ["", "ISO 2022 IR 87"], "肝臓 A")
    write_named_structure("mixed.dcm", ["ISO 2022 IR 100", "ISO 2022 IR 144"], "Rückenmark Печень")


os.chdir(sys.argv[1])
with_nibabel()
with_simpleitk()
with_tifffile()
with_pydicom()
