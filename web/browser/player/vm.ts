// Hosts the script runtime in QuickJS, as web/sandbox/main.ts asks, and holds it to its budgets.

import engine from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import type { Position, Reply } from "../../sandbox/protocol.ts";
import * as budget from "./budget.ts";

/** The bundle of web/sandbox, which the bundler puts here. */
declare const SANDBOX_SOURCE: string;

const pageSize = 1 << 16;
/** What the engine starts with: its own data, its stack, and room for the runtime. */
const initialMemory = 16 << 20;
/** Of the engine's stack. The browser's own must not run out first, since that breaks the engine. */
const maxStack = 96 << 10;

/** The engine refuses a script, as it does one with a malformed regular expression. */
export class LoadError extends Error {
  constructor(
    message: string,
    readonly position: Position,
  ) {
    super(`the engine cannot load the script: ${message}`);
  }
}

/** The engine cannot count its allocations in WebAssembly, so the limit is on the memory that they come from. */
class Heap extends WebAssembly.Memory {
  limit = budget.maxMemory + initialMemory;
  exhausted = false;

  override grow(pages: number): number {
    if (this.buffer.byteLength + pages * pageSize <= this.limit) return super.grow(pages);
    this.exhausted = true;
    throw new RangeError("out of memory");
  }
}

export class Vm {
  readonly #context: QuickJSContext;
  readonly #heap: Heap;
  readonly #runtime: QuickJSHandle;
  readonly #progress: QuickJSHandle;
  #turn = { progress: -1, polls: 0, startMs: 0 };
  #overruns = 0;
  #interrupted = false;

  /** `beat` is called every so often while a script runs. */
  static async start(script: string, beat: () => void): Promise<Vm> {
    const heap = new Heap({ initial: initialMemory / pageSize, maximum: (3 * budget.maxMemory) / pageSize });
    const wasmLocation = new URL("quickjs.wasm", location.href).href;
    const module = await newQuickJSWASMModuleFromVariant(newVariant(engine, { wasmLocation, wasmMemory: heap }));
    return new Vm(module.newContext(), heap, script, beat);
  }

  private constructor(context: QuickJSContext, heap: Heap, script: string, beat: () => void) {
    this.#context = context;
    this.#heap = heap;
    context.runtime.setMaxStackSize(maxStack);
    const start = context.evalCode(SANDBOX_SOURCE, "runtime.js", { type: "global" }).unwrap();
    const module = context.evalCode(script, "script.js", { type: "global" });
    if (module.error) {
      const { name, message, lineNumber = 0, columnNumber = 0 } = context.dump(module.error);
      throw new LoadError(`${name}: ${message}`, { line: lineNumber, column: columnNumber });
    }
    this.#runtime = context.callFunction(start, context.undefined, module.value).unwrap();
    this.#progress = context.getProp(this.#runtime, "progress");
    context.runtime.setInterruptHandler(() => {
      beat();
      this.#interrupted ||= heap.exhausted || this.#isOverBudget();
      return this.#interrupted;
    });
  }

  /** Takes a Command and returns a Reply, both as JSON. After it throws, or memory runs out, the VM is of no more use. */
  run(command: string): string {
    this.#overruns = 0;
    let result = this.#enter("run", this.#context.newString(command));
    while (result.error && this.#interrupted && !this.#heap.exhausted) {
      this.#overruns++;
      result = this.#enter("resume", result.error);
    }
    if (this.#heap.exhausted) return this.#halt(result.error ?? result.value);
    return result.unwrap().consume((reply) => this.#context.getString(reply));
  }

  /** The engine cannot be made to stop at once, so the runtime may already have taken the lack of memory for an exception. */
  #halt(thrown: QuickJSHandle): string {
    this.#heap.exhausted = false;
    this.#heap.limit *= 2;
    const reply: Reply = JSON.parse(this.#context.getString(this.#enter("halt", thrown).unwrap()));
    const faults = reply.faults ?? [];
    const first = faults.findIndex(({ message }) => /out of memory$|^threw null$/.test(message));
    faults.length = first + 1;
    Object.assign(faults[first] ?? {}, { kind: "out-of-memory" });
    return JSON.stringify(reply);
  }

  #enter(method: string, argument: QuickJSHandle) {
    this.#interrupted = false;
    this.#turn.progress = -1;
    return argument.consume(() => this.#context.callMethod(this.#runtime, method, [argument]));
  }

  #isOverBudget(): boolean {
    const progress = this.#context.getProp(this.#progress, 0).consume((count) => this.#context.getNumber(count));
    if (progress !== this.#turn.progress) this.#turn = { progress, polls: 0, startMs: performance.now() };
    const polls = (budget.maxSteps / budget.pollSteps) >> Math.min(this.#overruns, budget.mostStepHalvings);
    const timeMs = budget.maxTurnMs >> Math.min(this.#overruns, budget.mostTimeHalvings);
    return ++this.#turn.polls > polls || performance.now() - this.#turn.startMs > timeMs;
  }
}
