// Takes away what a script must not reach, and freezes the rest, so that copies share no state.

/** The globals that stay. Whatever else an engine has, now or later, is removed. */
const allowedGlobals = new Set(
  `globalThis undefined NaN Infinity isFinite isNaN parseFloat parseInt
  decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
  Object Array Boolean Number BigInt String Symbol RegExp JSON Math Reflect Proxy Iterator Promise
  Map Set WeakMap WeakSet ArrayBuffer DataView BigInt64Array BigUint64Array Float32Array Float64Array
  Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError`.split(/\s+/),
);

/** Locks the realm down. `shared` is whatever else the runtime hands to more than one copy. */
export function lockdown(shared: readonly unknown[]): void {
  const functions = [() => {}, function* () {}, async () => {}, async function* () {}];
  const errors = errorPrototypes();
  for (const sample of functions) {
    Object.defineProperty(Object.getPrototypeOf(sample), "constructor", { value: refuseCode, writable: true });
  }
  for (const name of Reflect.ownKeys(globalThis)) {
    if (typeof name === "string" && !allowedGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  }
  Reflect.deleteProperty(Math, "random");
  Reflect.deleteProperty(Array, "fromAsync"); // It would hand out the engine's own promises.
  const overridable = [Object.prototype, Object.getPrototypeOf(refuseCode), ...errors];
  for (const prototype of overridable) allowOverrides(prototype, Reflect.ownKeys(prototype));
  allowOverrides(Array.prototype, ["toString"]);
  harden([globalThis, functions, errors, iterators(), shared]);
}

function refuseCode(): never {
  throw new TypeError("a script cannot make code from text");
}

/** Includes the engine's own InternalError, which a script meets when it overflows the stack. */
function errorPrototypes(): object[] {
  return Object.getOwnPropertyNames(globalThis)
    .filter((name) => name.endsWith("Error"))
    .map((name) => Reflect.get(globalThis, name).prototype);
}

/** One of each kind of iterator, since no global leads to their prototypes. */
function iterators(): unknown[] {
  const samples: unknown[] = [
    [].values(),
    ""[Symbol.iterator](),
    new Map().keys(),
    new Set().keys(),
    "".matchAll(/x/g),
  ];
  const helpers = Reflect.get(globalThis, "Iterator");
  if (helpers) {
    const plain = () => ({ next: () => ({ done: true }) });
    samples.push(helpers.from(plain()), helpers.from(plain()).drop(0));
    samples.push(helpers.concat?.(), helpers.zip?.([]), helpers.zipKeyed?.({}));
  }
  return samples;
}

/**
 * A frozen prototype forbids assigning its keys on the objects that inherit from it, which would break
 * `this.name = "MyError"` and `counts.constructor = 1`. Accessors let those assignments through.
 */
function allowOverrides(prototype: object, keys: readonly PropertyKey[]): void {
  for (const key of keys) {
    const { value, writable, configurable } = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
    if (!writable || !configurable) continue;
    Object.defineProperty(prototype, key, {
      get: () => value,
      set(this: object, replacement: unknown) {
        if (this === prototype) throw new TypeError(`'${String(key)}' is read-only`);
        Object.defineProperty(this, key, { value: replacement, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

/** Freezes everything that properties and prototypes lead to. */
function harden(roots: readonly unknown[]): void {
  const reached = new Set<unknown>(roots);
  for (const object of reached) {
    if (typeof object !== "function" && (typeof object !== "object" || object === null)) continue;
    reached.add(Object.getPrototypeOf(Object.freeze(object)));
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key) ?? {};
      reached.add(value).add(get).add(set);
      if (get) reached.add(valueBehind(get, object));
    }
  }
}

/** Most built-in getters refuse their own prototype, and so hide nothing. */
function valueBehind(getter: () => unknown, holder: object): unknown {
  try {
    return getter.call(holder);
  } catch {
    return undefined;
  }
}
