// The spacing in mm by which distances are measured.

export let spacingX: f64 = 1;
export let spacingY: f64 = 1;
export let spacingZ: f64 = 1;
/** The squared spacings, as shares of the largest. */
export let weights = f32x4.splat(1);

export function setSpacing(x: f64, y: f64, z: f64): void {
  spacingX = x;
  spacingY = y;
  spacingZ = z;
  const most = max(x, max(y, z));
  const shares = f32x4(f32(x / most), f32(y / most), f32(z / most), 0);
  weights = f32x4.mul(shares, shares);
}

/** The axis along which a box is longest in mm, given the steps from its first voxel to its last. */
export function longestAxis(steps: v128): i32 {
  const x = f64(i32x4.extract_lane(steps, 0)) * spacingX;
  const y = f64(i32x4.extract_lane(steps, 1)) * spacingY;
  const z = f64(i32x4.extract_lane(steps, 2)) * spacingZ;
  return z >= max(x, y) ? 2 : y >= x ? 1 : 0;
}

/** For two pairs of indices along one axis, their squared distances in mm². */
export function squaredMm2(a: v128, b: v128, spacing: v128): v128 {
  const mm = f64x2.mul(f64x2.sub(a, b), spacing);
  return f64x2.mul(mm, mm);
}
