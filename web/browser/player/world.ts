// Passes commands and events among the runtimes of a game's components, in the order of script/exchange.go.

import type { Command, GameEvent, NewCopy, ObjectState, Pose } from "../../sandbox/protocol.ts";
import { type ComponentData, type GameObject, objectsOf } from "../render/data.ts";
import { type Answer, type Host, hostInPage, WorkerHost } from "./host.ts";
import { errorOf, type Listener } from "./trace.ts";

/** One version of a component, with the runtime that its copies share. */
interface Member {
  readonly data: ComponentData;
  readonly host: Host;
  copies: string[];
  /** The commands that the game has stopped waiting for. */
  readonly overdue: Command["do"][];
  ended: boolean;
}

export interface WorldOptions {
  seed: string;
  worker: URL;
  /** How long a frame waits for one script before the others go on without it. Infinity makes a run repeatable. */
  patienceMs: number;
  listener: Required<Listener>;
  show(copy: string, state: GameObject): void;
  pose(pose: Pose): void;
}

export class World {
  frame = 0;

  readonly #options: WorldOptions;
  readonly #members = new Map<ComponentData, Member>();
  /** The members that have copies, in the order of their first. */
  #present: Member[] = [];
  readonly #owners = new Map<string, Member>();
  #undelivered: GameEvent[] = [];

  constructor(options: WorldOptions) {
    this.#options = options;
  }

  /** Starts the runtime of a component, which must come before its copies are placed. */
  async load(data: ComponentData): Promise<void> {
    const worker = data.script && new WorkerHost(this.#options.worker, data.script.code);
    const member: Member = { data, host: worker ?? hostInPage(), copies: [], overdue: [], ended: false };
    this.#members.set(data, member);
    if (worker) this.#record(member, await worker.started);
    const component = {
      objects: objectsOf(data.root).map(({ children: _, slots: __, ...state }) => state as ObjectState),
      textures: Object.keys(data.assets.textures).sort(),
      skeletons: data.assets.skeletons,
      exposed: data.exposed,
    };
    this.#record(member, await member.host.send({ do: "load", component, seed: this.#options.seed }));
  }

  /** Runs onCreate. What that emits is delivered later, so that copies that are placed after these hear it too. */
  async place(data: ComponentData, copies: NewCopy[]): Promise<void> {
    const member = this.#members.get(data);
    if (!member) return;
    member.copies = copies.map(({ id }) => id);
    for (const id of member.copies) this.#owners.set(id, member);
    this.#present.push(member);
    await this.#ask({ do: "create", copies }, [member]);
  }

  async step(dtMs: number): Promise<void> {
    await this.settle();
    this.frame++;
    await this.#ask({ do: "update", dtMs }, this.#present);
    await this.settle();
  }

  /** Sends an event from the game, with the next delivery. */
  emit(name: string, payload: unknown): void {
    this.#addEvent({ name, payload: JSON.stringify(payload) });
  }

  async tell(command: Command & { copy: string }): Promise<void> {
    const member = this.#owners.get(command.copy);
    if (member) await this.#ask(command, [member]);
  }

  /** Delivers events until they cause no more. The runtime ends storms. */
  async settle(): Promise<void> {
    while (this.#undelivered.length > 0) {
      const events = this.#undelivered;
      this.#undelivered = [];
      await this.#ask({ do: "deliver", events }, this.#present);
    }
  }

  /** Shows the objects that have changed. */
  collect(): Promise<void> {
    return this.#ask({ do: "collect", poses: true }, this.#present);
  }

  /** Runs onDestroy for every copy, and removes them. */
  async clear(): Promise<void> {
    await this.settle();
    for (const member of this.#present) await this.#ask({ do: "destroy", ids: member.copies }, [member]);
    this.#present = [];
    this.#owners.clear();
    this.#undelivered = [];
  }

  /** The members work side by side, and their answers are taken in order, so timing cannot change a trace. */
  async #ask(command: Command, members: readonly Member[]): Promise<void> {
    // One that is behind misses frames, but no event.
    const repeats = command.do === "update" || command.do === "collect";
    const asked = members
      .filter((member) => !member.ended && !(repeats && member.overdue.includes(command.do)))
      .map((member) => ({ member, answer: member.host.send(command) }));
    const { patienceMs } = this.#options;
    let timer: number | undefined;
    const deadline = new Promise<undefined>((resolve) => {
      if (Number.isFinite(patienceMs)) timer = setTimeout(resolve, patienceMs);
    });
    for (const { member, answer } of asked) {
      const inTime = member.overdue.length > 0 ? undefined : await Promise.race([answer, deadline]);
      if (inTime) this.#record(member, inTime);
      else void this.#recordLate(member, command, answer);
    }
    clearTimeout(timer);
  }

  async #recordLate(member: Member, command: Command, answer: Promise<Answer>): Promise<void> {
    member.overdue.push(command.do);
    this.#record(member, await answer);
    member.overdue.shift();
  }

  #record(member: Member, { events = [], actions = [], changed = [], poses = [], faults = [] }: Answer): void {
    const { listener, show, pose } = this.#options;
    for (const event of events) this.#addEvent(event);
    for (const { copy, name, params, targets } of actions) {
      listener.action({ frame: this.frame, copy: copy || undefined, name, params: parse(params), targets });
    }
    for (const { copy, objects } of changed) for (const state of Object.values(objects)) show(copy, state);
    for (const each of poses) pose(each);
    for (const failure of faults) {
      listener.error(errorOf(failure, member.data, this.frame), member.data.version);
      member.ended ||= ["out-of-memory", "hang", "crash"].includes(failure.kind);
    }
    if (member.ended) member.host.close();
  }

  #addEvent(event: GameEvent & { copy?: string }): void {
    this.#undelivered.push(event);
    const { copy, name, payload } = event;
    this.#options.listener.event({ frame: this.frame, copy: copy || undefined, name, payload: parse(payload) });
  }
}

function parse(json: string | undefined): unknown {
  return json ? JSON.parse(json) : undefined;
}
