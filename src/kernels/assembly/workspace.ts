// The kernels' memory is one stack. A caller notes its top, reserves what it needs, and then releases all above it.

const PAGE_BYTES: u64 = 1 << 16;

let top: usize = (__heap_base + 15) & ~15;

export function stackTop(): usize {
  return top;
}

export function releaseTo(earlierTop: usize): void {
  top = earlierTop;
}

/** The host throws an error here. */
declare function outOfMemory(): void;

/** The address of room for `count` items. Its content is left over from earlier use. */
export function reserve(count: i32, itemBytes: i32): usize {
  const start = top;
  const end = (u64(start) + u64(u32(count)) * u64(itemBytes) + 15) & ~15;
  const missingPages = i32(end / PAGE_BYTES) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) outOfMemory();
  top = usize(end);
  return start;
}

/** A view of 32-bit integers in the workspace. It has no length, and no index is checked. */
@unmanaged
@final
export class Ints {
  [key: number]: i32;

  @inline
  @operator('[]')
  get(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + (usize(index) << 2));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + (usize(index) << 2), value);
  }

  @inline
  from(index: i32): Ints {
    return changetype<Ints>(changetype<usize>(this) + (usize(index) << 2));
  }

  @inline
  clear(count: i32): void {
    memory.fill(changetype<usize>(this), 0, usize(count) << 2);
  }
}

export function reserveInts(count: i32): Ints {
  return changetype<Ints>(reserve(count, 4));
}

export function reserveZeros(count: i32): Ints {
  const ints = reserveInts(count);
  ints.clear(count);
  return ints;
}
