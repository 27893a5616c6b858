// The Promise that scripts see. The engine's own runs its jobs outside any hook, where nobody could tell
// which copy threw or looped, and drops unhandled rejections. Scripts are compiled with `async` lowered
// to generators, so every job passes through here and runs within its own copy's turn.

/** The jobs that the running turn has queued. */
export const jobs: (() => void)[] = [];

/** The reasons of the rejections that nothing has handled. */
const unhandled = new Map<object, unknown>();

/** Runs the queued jobs, and throws the reason of a rejection that is left unhandled. */
export function runJobs(): void {
  while (jobs.length > 0) {
    for (const job of jobs.splice(0)) job();
  }
  for (const reason of unhandled.values()) throw reason;
}

/** Forgets what a stopped copy left behind. */
export function dropJobs(): void {
  jobs.length = 0;
  unhandled.clear();
}

type Settle = (result: unknown) => void;

class ScriptPromise {
  #state: "pending" | "fulfilled" | "rejected" = "pending";
  #result: unknown;
  #reactions: (() => void)[] = [];

  constructor(executor: (resolve: Settle, reject: Settle) => void) {
    if (typeof executor !== "function") throw new TypeError("a Promise needs a function");
    this.#follow(executor);
  }

  #follow(executor: (resolve: Settle, reject: Settle) => void): void {
    let decided = false;
    const once = (settle: Settle) => (result: unknown) => {
      if (decided) return;
      decided = true;
      settle(result);
    };
    const resolve = once((value) => this.#resolve(value));
    const reject = once((reason) => this.#settle("rejected", reason));
    try {
      executor(resolve, reject);
    } catch (error) {
      reject(error);
    }
  }

  #resolve(value: unknown): void {
    try {
      if (value === this) throw new TypeError("a promise cannot wait for itself");
      const then = Object(value) === value ? Reflect.get(Object(value), "then") : undefined;
      if (typeof then === "function") jobs.push(() => this.#follow(then.bind(value)));
      else this.#settle("fulfilled", value);
    } catch (error) {
      this.#settle("rejected", error);
    }
  }

  #settle(state: "fulfilled" | "rejected", result: unknown): void {
    this.#state = state;
    this.#result = result;
    if (state === "rejected" && this.#reactions.length === 0) {
      unhandled.set(this, result);
      jobs.push(() => {}); // A turn that queues no job is not looked at again.
    }
    for (const reaction of this.#reactions.splice(0)) jobs.push(reaction);
  }

  // biome-ignore lint/suspicious/noThenProperty: this is the promise
  then(onFulfilled?: unknown, onRejected?: unknown): ScriptPromise {
    return new ScriptPromise((resolve, reject) => {
      const react = () => {
        const [handler, pass] = this.#state === "fulfilled" ? [onFulfilled, resolve] : [onRejected, reject];
        try {
          if (typeof handler === "function") resolve(handler(this.#result));
          else pass(this.#result);
        } catch (error) {
          reject(error);
        }
      };
      unhandled.delete(this);
      (this.#state === "pending" ? this.#reactions : jobs).push(react);
    });
  }

  catch(onRejected?: unknown): ScriptPromise {
    return this.then(undefined, onRejected);
  }

  finally(onSettled?: unknown): ScriptPromise {
    if (typeof onSettled !== "function") return this.then();
    const keepOutcome = () => new ScriptPromise((resolve) => resolve(onSettled())).then(() => this);
    return this.then(keepOutcome, keepOutcome);
  }
}

/** Makes ScriptPromise the global Promise. The static methods work on any constructor, so they carry over. */
export function replacePromise(): void {
  for (const name of ["resolve", "reject", "all", "allSettled", "any", "race", "try", "withResolvers"]) {
    Object.defineProperty(ScriptPromise, name, { value: Reflect.get(Promise, name) });
  }
  Object.defineProperty(ScriptPromise.prototype, Symbol.toStringTag, { value: "Promise" });
  Reflect.set(globalThis, "Promise", ScriptPromise);
}
