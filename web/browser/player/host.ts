// Where the runtime of a component runs: in a worker if there is a script, and otherwise in the page.

import type { Command, Fault, Reply } from "../../sandbox/protocol.ts";
import { Runtime } from "../../sandbox/runtime.ts";
import { heartbeatMs, maxHangMs } from "./budget.ts";

/** How many commands a script can fall behind the game before it is given up. */
const maxBacklog = 10_000;

/** A fault of a copy's script, or of the worker around it. */
export type Failure = Omit<Fault, "kind"> & { kind: Fault["kind"] | "hang" | "crash" };
export type Answer = Omit<Reply, "faults"> & { faults?: Failure[] };

export interface Host {
  /** Answers come in the order of the commands. A failure is an answer too. */
  send(command: Command): Promise<Answer>;
  close(): void;
}

/** With no script there is nothing to contain, so buttons need neither a worker nor WebAssembly. */
export function hostInPage(): Host {
  const runtime = new Runtime(undefined);
  return { send: async (command) => JSON.parse(runtime.run(JSON.stringify(command))), close() {} };
}

export class WorkerHost implements Host {
  /** Tells whether the script could be loaded. Send nothing before it has. */
  readonly started: Promise<Answer>;

  readonly #worker: Worker;
  readonly #waiting: ((answer: Answer) => void)[] = [];
  #watchdog: number | undefined;
  #silentMs = 0;
  #closed = false;

  constructor(url: URL, script: string) {
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onerror = () => this.#fail("crash", "the script's worker ended unexpectedly");
    this.#worker.onmessage = ({ data }: MessageEvent<string | null>) => {
      this.#silentMs = 0;
      // It begins with the first answer, since a slow download is no hang.
      this.#watchdog ??= setInterval(() => this.#watch(), heartbeatMs);
      if (data !== null) this.#waiting.shift()?.(JSON.parse(data));
    };
    this.started = this.#post(script);
  }

  send(command: Command): Promise<Answer> {
    if (this.#waiting.length >= maxBacklog) this.#fail("hang", "the script cannot keep up with the game's events");
    return this.#closed ? Promise.resolve({}) : this.#post(JSON.stringify(command));
  }

  close(): void {
    this.#closed = true;
    this.#worker.terminate();
    clearInterval(this.#watchdog);
    for (const resolve of this.#waiting.splice(0)) resolve({});
  }

  #post(message: string): Promise<Answer> {
    this.#worker.postMessage(message);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** It counts ticks, so that a machine that sleeps blames nobody. */
  #watch(): void {
    this.#silentMs = this.#waiting.length > 0 ? this.#silentMs + heartbeatMs : 0;
    if (this.#silentMs > maxHangMs)
      this.#fail("hang", `a built-in function did not return within ${maxHangMs / 1000}s`);
  }

  #fail(kind: Failure["kind"], message: string): void {
    this.#waiting.shift()?.({ faults: [{ copy: "", kind, message, positions: [] }] });
    this.close();
  }
}
