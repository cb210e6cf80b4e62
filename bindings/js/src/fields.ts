// Checks of the values that users pass. Each takes the field's path, to name it in an error.
import type { Numbers } from "./types.js";

export type Fields = Record<string, unknown>;

export function fail(path: string, complaint: string): never {
  throw new Error(`${path} ${complaint}`);
}

function show(value: unknown): string {
  if (isList(value)) {
    return `a list of ${value.length}`;
  }
  if (typeof value === "string") {
    return JSON.stringify(value.slice(0, 40));
  }
  return Object(value) === value ? "an object" : String(value);
}

export function expected(path: string, what: string, value: unknown): never {
  return fail(path, value === undefined ? `is missing` : `must be ${what}, not ${show(value)}`);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** An object with no keys but these. */
export function readFields(value: unknown, path: string, keys: readonly string[]): Fields {
  if (typeof value !== "object" || value === null || isList(value)) {
    return expected(path, "an object", value);
  }
  for (const key in value) {
    if (!keys.includes(key)) {
      fail(`${path}.${key}`, `is not known. The keys are ${keys.join(", ")}`);
    }
  }
  return value as Fields;
}

export function readNumber(
  value: unknown,
  path: string,
  least = -Infinity,
  most = Infinity,
): number {
  if (typeof value !== "number" || !Number.isFinite(value)) {
    return expected(path, "a finite number", value);
  }
  const range = most < Infinity ? `from ${least} to ${most}` : `at least ${least}`;
  return value >= least && value <= most ? value : expected(path, range, value);
}

export function readPositive(value: unknown, path: string): number {
  const number = readNumber(value, path);
  return number > 0 ? number : expected(path, "above 0", value);
}

export function readWhole(value: unknown, path: string, least: number, most: number): number {
  const number = readNumber(value, path, least, most);
  return Number.isInteger(number) ? number : expected(path, "a whole number", value);
}

export function readFlag(value: unknown, path: string): boolean {
  return value === undefined || typeof value === "boolean"
    ? value === true
    : expected(path, "true or false", value);
}

export function readText(value: unknown, path: string): string {
  return typeof value === "string" ? value : expected(path, "a string", value);
}

/** Returns its index among the choices. */
export function readChoice(value: unknown, path: string, choices: readonly string[]): number {
  const index = choices.indexOf(value as string);
  return index >= 0 ? index : expected(path, `one of ${choices.join(", ")}`, value);
}

export function readList(value: unknown, path: string, most = Infinity): ArrayLike<unknown> {
  if (!isList(value)) {
    return expected(path, "an array", value);
  }
  return value.length <= most ? value : fail(path, `is past the limit of ${most} entries`);
}

/** With no `count`, there may be any number. */
export function readNumbers(value: unknown, path: string, count?: number): Numbers {
  if (!isList(value) || value.length !== (count ?? value.length)) {
    return expected(path, `an array of ${count === undefined ? "" : `${count} `}numbers`, value);
  }
  for (let i = 0; i < value.length; i++) {
    if (!Number.isFinite(value[i])) {
      expected(`${path}[${i}]`, "a finite number", value[i]);
    }
  }
  return value as Numbers;
}

/** Joins rows of `width` numbers into one array. */
export function readRows(value: unknown, path: string, width: number, most = Infinity): number[] {
  const rows = readList(value, path, most);
  const joined: number[] = [];
  for (let i = 0; i < rows.length; i++) {
    const row = readNumbers(rows[i], `${path}[${i}]`, width);
    for (let k = 0; k < width; k++) {
      joined.push(row[k]);
    }
  }
  return joined;
}

/** Reads a field if it is there. */
export function optional<T, Rest extends unknown[]>(
  read: (value: unknown, path: string, ...rest: Rest) => T,
  value: unknown,
  path: string,
  ...rest: Rest
): T | undefined {
  return value === undefined ? undefined : read(value, path, ...rest);
}
