// Reads and writes C's types in a module's memory, which are laid out as clang does for wasm32.

export interface Type<T> {
  readonly size: number;
  readonly align: number;
  read(view: DataView, at: number): T;
  write(view: DataView, at: number, value: Given<T>): void;
}

/** A value to write. What it leaves out stays zero, which is the default in all of Kerf. */
export type Given<T> = T extends readonly (infer Item)[]
  ? ArrayLike<Given<Item>>
  : T extends object
    ? { [Key in keyof T]?: Given<T[Key]> }
    : T;

export type ValueOf<Described> = Described extends Type<infer T> ? T : never;

export interface Struct<T> extends Type<T> {
  /** As C spells it. Its fields are spelled there with underscores. */
  readonly name: string;
  readonly offsets: Readonly<Record<string, number>>;
}

function scalar<T>(size: number, read: Type<T>["read"], write: Type<T>["write"]): Type<T> {
  return { size, align: size, read, write };
}

export const bool = scalar<boolean>(
  1,
  (view, at) => view.getUint8(at) !== 0,
  (view, at, value) => view.setUint8(at, Number(value)),
);

/** Also an enum, a size or a pointer. */
export const u32 = scalar<number>(
  4,
  (view, at) => view.getUint32(at, true),
  (view, at, value) => view.setUint32(at, value, true),
);

export const f32 = scalar<number>(
  4,
  (view, at) => view.getFloat32(at, true),
  (view, at, value) => view.setFloat32(at, value, true),
);

export const f64 = scalar<number>(
  8,
  (view, at) => view.getFloat64(at, true),
  (view, at, value) => view.setFloat64(at, value, true),
);

export const bits64 = scalar<bigint>(
  8,
  (view, at) => view.getBigUint64(at, true),
  (view, at, value) => view.setBigUint64(at, value, true),
);

/** Two words as one number, which must be below 2^53. The first word is below `scale`. */
function twoWords(align: number, scale: number): Type<number> {
  return {
    size: 8,
    align,
    read: (view, at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * scale,
    write(view, at, value) {
      view.setUint32(at, value % scale, true);
      view.setUint32(at + 4, value / scale, true);
    },
  };
}

export const u64 = twoWords(8, 2 ** 32);

/** A kerf_brush. Its slot is below KERF_MAX_BRUSHES, and so 0 stands for none. */
export const brushId = twoWords(4, 2 ** 24);

export function array<T>(item: Type<T>, count: number): Type<T[]> {
  return {
    size: item.size * count,
    align: item.align,
    read(view, at) {
      const items: T[] = [];
      for (let i = 0; i < count; i++) {
        items.push(item.read(view, at + i * item.size));
      }
      return items;
    },
    write(view, at, items) {
      for (let i = 0; i < items.length; i++) {
        item.write(view, at + i * item.size, items[i]);
      }
    },
  };
}

const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

export function struct<T extends object>(
  name: string,
  types: { [Key in keyof T]: Type<T[Key]> },
): Struct<T> {
  const offsets: Record<string, number> = {};
  let size = 0;
  let align = 1;
  const fields = Object.entries<Type<unknown>>(types).map(([key, type]) => {
    offsets[key] = roundUp(size, type.align);
    size = offsets[key] + type.size;
    align = Math.max(align, type.align);
    return { key, type, offset: offsets[key] };
  });
  const byKey = new Map(fields.map((field) => [field.key, field]));
  return {
    name,
    offsets,
    size: roundUp(size, align),
    align,
    read(view, at) {
      const value: Record<string, unknown> = {};
      for (const { key, type, offset } of fields) {
        value[key] = type.read(view, at + offset);
      }
      return value as T;
    },
    write(view, at, value) {
      for (const key in value as object) {
        const given = (value as Record<string, unknown>)[key];
        const field = byKey.get(key);
        if (field && given !== undefined) {
          field.type.write(view, at + field.offset, given);
        }
      }
    },
  };
}
