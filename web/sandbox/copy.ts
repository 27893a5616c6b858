import type { HooksOf } from "./api.ts";
import { toJson } from "./arguments.ts";
import { type Context, createContext } from "./context.ts";
import { applyOverrides, readProps } from "./exposed.ts";
import { type Cause, explain } from "./faults.ts";
import type { Placed } from "./objects.ts";
import { jobs, runJobs } from "./promise.ts";
import type { GameEvent, NewCopy, ObjectState } from "./protocol.ts";
import type { Stage } from "./stage.ts";
import { Timers } from "./timers.ts";

/** How many events and actions one copy can send in a frame. Each whole KB of data counts as one more. */
const maxSends = 10_000;
/** Many copies share this allowance instead, down to minSends each, so that a storm ends before memory does. */
const maxSendsOfAll = 100_000;
const minSends = 100;
/** How many of those can be an event that is among its own causes. */
const maxEchoes = 1_000;
/** How many different events can lead from one to the next in a frame. */
const maxCauses = 100;

/**
 * A compiled script. Each call runs the module afresh, so its variables belong to one copy.
 * It calls `mark` with its own position before each loop and each throw.
 */
export type Script = (
  module: { exports: { default?: unknown } },
  require: () => unknown,
  mark: (line: number, column: number) => void,
) => void;

/** The one module that a script can import. */
export const componentApi = { defineComponent: (definition: unknown) => definition };

type Handler = (payload: unknown) => unknown;

const noHooks: HooksOf<Context> = {};

/** One placed copy: its objects, and its own run of the script. */
export class Copy {
  readonly id: string;
  readonly objects = new Map<string, Placed>();
  /** The same, in the form that is quickest to go through. */
  readonly placed: readonly Placed[];
  readonly timers = new Timers();
  readonly context: Context;
  /** A copy that has stopped has no hooks and no timers. */
  hooks = noHooks;
  /** Whether the script has onEvent. Reading a hook can run the script's code, so that is done in a turn. */
  observes = false;
  stopped = false;
  /** The loop or throw that the script reached last. */
  readonly mark = { line: 0, column: 0 };

  readonly #stage: Stage;
  readonly #handlers = new Map<string, Set<{ handler: Handler }>>();
  #sent = { frame: 0, all: 0, echoes: 0 };

  constructor(stage: Stage, { id, overrides = {} }: NewCopy, states: ObjectState[]) {
    this.id = id;
    this.#stage = stage;
    this.placed = states.map((state) => ({ state, changed: true, posed: false }));
    for (const placed of this.placed) this.objects.set(placed.state.id, placed);
    applyOverrides(this.objects, overrides);
    this.context = createContext(this, stage, readProps(this.objects, stage.component.exposed));
  }

  create(script: Script): void {
    const module: Parameters<Script>[0] = { exports: {} };
    const mark = (line: number, column: number) => {
      this.mark.line = line | 0;
      this.mark.column = column | 0;
    };
    script(module, () => componentApi, mark);
    const hooks = module.exports.default;
    if (typeof hooks !== "object" || hooks === null)
      throw new TypeError("the default export must be defineComponent({ … })");
    this.hooks = hooks;
    this.hooks.onCreate?.(this.context);
    this.observes = this.hooks.onEvent !== undefined;
  }

  runTimers(nowMs: number): void {
    this.timers.run(nowMs, this.#call);
  }

  /** Calls the handlers that ctx.on was given. Those that they add wait for the next event. */
  handle({ name, payload }: GameEvent): void {
    const entries = this.#handlers.get(name) ?? new Set();
    for (const entry of [...entries]) {
      if (entries.has(entry)) this.#call(entry.handler, payload && JSON.parse(payload));
    }
  }

  observe({ name, payload }: GameEvent): void {
    this.hooks.onEvent?.(this.context, name, payload && JSON.parse(payload));
  }

  destroy(): void {
    this.hooks.onDestroy?.(this.context);
  }

  /** A button needs no script, so it still works after the script has stopped. */
  click(id: string): void {
    const { onClick, visible, enabled } = this.objects.get(id)?.state ?? {};
    if (!onClick || !visible || !enabled) return;
    const { action, params, targets, event, payload } = onClick;
    if (action) this.#addAction(action, toJson("params", params), targets);
    if (event) this.#addEvent(event, toJson("the payload", payload));
  }

  /** For the game's actions, which show and hide objects from outside the script. */
  show(id: string, visible: boolean | "toggle"): void {
    const placed = this.objects.get(id);
    if (!placed) return;
    placed.state.visible = visible === "toggle" ? !placed.state.visible : visible;
    placed.posed = true;
  }

  readonly #call = (handler: Handler, payload?: unknown): void => {
    if (this.stopped) return;
    handler(payload);
    if (jobs.length > 0) runJobs();
  };

  listen(name: string, handler: Handler): () => void {
    const { listeners } = this.#stage;
    const entries = this.#handlers.get(name) ?? new Set();
    const entry = { handler };
    this.#handlers.set(name, entries.add(entry));
    listeners.set(name, (listeners.get(name) ?? new Set<Copy>()).add(this));
    return () => void entries.delete(entry);
  }

  emit(name: string, payload: string | undefined): void {
    const { causes } = this.#stage;
    this.#countSend(payload);
    if (causes.length >= maxCauses) this.#storm(`"${name}" ends a chain of more than ${maxCauses} events in one frame`);
    if (causes.includes(name) && ++this.#sent.echoes > maxEchoes) {
      this.#storm(`"${name}" led to itself more than ${maxEchoes} times in one frame`);
    }
    this.#addEvent(name, payload);
  }

  runAction(name: string, params: string | undefined): void {
    this.#countSend(params);
    this.#addAction(name, params);
  }

  #addEvent(name: string, payload: string | undefined): void {
    const { reply, causes } = this.#stage;
    reply.events ??= [];
    reply.events.push({ copy: this.id, name, payload, causes });
  }

  #addAction(name: string, params: string | undefined, targets?: string[]): void {
    const { reply } = this.#stage;
    reply.actions ??= [];
    reply.actions.push({ copy: this.id, name, params, targets });
  }

  #countSend(data = ""): void {
    if (this.stopped) throw new Error("this copy has stopped");
    if (this.#sent.frame !== this.#stage.frame) this.#sent = { frame: this.#stage.frame, all: 0, echoes: 0 };
    const share = Math.floor(maxSendsOfAll / this.#stage.copies.length);
    const allowed = Math.min(Math.max(share, minSends), maxSends);
    this.#sent.all += 1 + Math.floor(data.length / 1024);
    if (this.#sent.all > allowed) this.#storm(`more than ${allowed} events and actions, or KB of data, in one frame`);
  }

  /** Stops the copy before it throws, so that catching does not help. */
  #storm(reason: string): never {
    const error = new RangeError(reason);
    this.fail({ ...explain(error, this.mark), kind: "event-storm", message: `event storm: ${reason}` });
    throw error;
  }

  /** Stops the copy for a fault. Only its first is reported. */
  fail(cause: Cause): void {
    if (this.stopped) return;
    const { reply } = this.#stage;
    reply.faults ??= [];
    reply.faults.push({ copy: this.id, ...cause });
    this.stop();
  }

  stop(): void {
    this.stopped = true;
    this.hooks = noHooks;
    this.timers.clearAll();
    const { listeners } = this.#stage;
    for (const name of this.#handlers.keys()) {
      const copies = listeners.get(name);
      if (copies?.delete(this) && copies.size === 0) listeners.delete(name);
    }
    this.#handlers.clear();
  }
}
