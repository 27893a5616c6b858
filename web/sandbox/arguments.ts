// Types can be cast away, so the runtime checks what a script passes.

const maxNameLength = 256;
export const maxTextLength = 64 * 1024;

export function refuse(what: string, expected: string, got: unknown): never {
  const shown = typeof got === "string" ? JSON.stringify(got.slice(0, maxNameLength)) : describe(got);
  throw new TypeError(`${what} must be ${expected}, not ${shown}`);
}

function describe(value: unknown): string {
  return Object(value) === value ? `a value of type ${typeof value}` : String(value);
}

export function finite(what: string, value: unknown): number {
  return Number.isFinite(value) ? (value as number) : refuse(what, "a finite number", value);
}

export function shortName(what: string, value: unknown): string {
  const fits = typeof value === "string" && value !== "" && value.length <= maxNameLength;
  return fits ? value : refuse(what, `a string of 1 to ${maxNameLength} characters`, value);
}

/** `names` is undefined where any name may be right. */
export function oneOf(what: string, value: unknown, names: readonly string[] | undefined): string {
  if (names === undefined) return shortName(what, value);
  if (typeof value === "string" && names.includes(value)) return value;
  return refuse(what, `one of ${JSON.stringify(names)}`, value);
}

export function callable(what: string, value: unknown): void {
  if (typeof value !== "function") refuse(what, "a function", value);
}

export function boundedText(what: string, text: string): string {
  if (text.length > maxTextLength) throw new RangeError(`${what} is longer than ${maxTextLength} characters`);
  return text;
}

export function toJson(what: string, value: unknown): string | undefined {
  const json: string | undefined = JSON.stringify(value);
  return json && boundedText(`${what}, as JSON,`, json);
}

export function clone<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}
