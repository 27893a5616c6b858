// Runs the copies of one component version, a turn at a time.

import { Copy, type Script } from "./copy.ts";
import { explain } from "./faults.ts";
import type { Placed } from "./objects.ts";
import { dropJobs, jobs, runJobs } from "./promise.ts";
import type { Command, GameEvent, NewCopy, ObjectState, Pose, Reply } from "./protocol.ts";
import { Stage } from "./stage.ts";

/** One turn for each of some copies: any call, or a frame's update. */
type Round = { copies: readonly Copy[] } & ({ turn(copy: Copy): void } | { dtMs: number });

export class Runtime {
  /** Changes whenever a turn begins. The host reads it while a script runs, to see one that never ends. */
  readonly progress = new Int32Array(1);

  readonly #script: Script | undefined;
  readonly #copies = new Map<string, Copy>();
  #stage = new Stage({ objects: [], textures: [], skeletons: {}, exposed: [] }, "");

  // An interrupt unwinds the whole stack, so the place to carry on from is kept here.
  #rounds: Iterator<Round, undefined> = [].values();
  #round: Round | undefined;
  /** The progress when the round began. */
  #start = 0;
  /** What a script threw, until it has been explained. */
  #uncaught: unknown;

  constructor(script: Script | undefined) {
    this.#script = script;
  }

  /** Carries out a Command and returns a Reply, both as JSON. */
  run(command: string): string {
    this.progress[0] = 0;
    this.#stage.reply = {};
    this.#round = undefined;
    this.#rounds = this.#plan(JSON.parse(command));
    return this.#finish();
  }

  /** Carries on after the host has interrupted a turn, and stops that copy. `error` is what the engine threw. */
  resume(error: unknown): string {
    const copy = this.#current();
    if (!copy) throw new Error("interrupted outside a script");
    dropJobs();
    this.#uncaught = undefined;
    copy.fail({
      ...explain(error, copy.mark),
      kind: "endless-loop",
      message: "endless loop: this ran too long without returning",
    });
    return this.#finish();
  }

  /** Gives the last reply of a VM that has run out of memory. The host must first make a little room. */
  halt(error: unknown): string {
    const copy = this.#current();
    const { reply } = this.#stage;
    const cause = explain(this.#uncaught ?? error, copy?.mark);
    reply.faults ??= [];
    reply.faults.push({ ...cause, copy: copy?.id ?? "", kind: "out-of-memory", message: "out of memory" });
    this.#collect(this.#stage.copies);
    return JSON.stringify({ faults: reply.faults, changed: reply.changed });
  }

  #current(): Copy | undefined {
    return this.#round?.copies[this.#turnsTaken() - 1];
  }

  #turnsTaken(): number {
    return (this.progress[0] ?? 0) - this.#start;
  }

  #finish(): string {
    for (let round = this.#round ?? this.#nextRound(); round; round = this.#nextRound()) {
      while (this.#turnsTaken() < round.copies.length) this.#playUntilFault(round);
    }
    return JSON.stringify(withoutStorms(this.#stage.reply));
  }

  #nextRound(): Round | undefined {
    this.#round = undefined;
    const round = this.#rounds.next().value;
    this.#start = this.progress[0] ?? 0;
    this.#round = round;
    return round;
  }

  #playUntilFault(round: Round): void {
    try {
      if ("turn" in round) this.#play(round.copies, round.turn);
      else this.#update(round.copies, round.dtMs);
    } catch (error) {
      this.#uncaught = error;
      this.#current()?.fail(explain(error, this.#current()?.mark));
      this.#uncaught = undefined;
      dropJobs();
    }
  }

  #play(copies: readonly Copy[], turn: (copy: Copy) => void): void {
    for (let i = this.#turnsTaken(); i < copies.length; i++) {
      const copy = copies[i] as Copy;
      this.#tick();
      if (!copy.stopped) turn(copy);
      if (jobs.length > 0) runJobs();
    }
  }

  /** This is #play with its calls written out, since each costs as much as a small onUpdate. */
  #update(copies: readonly Copy[], dtMs: number): void {
    const { progress } = this;
    const { nowMs } = this.#stage;
    const start = this.#start;
    const queued = jobs;
    for (let i = this.#turnsTaken(), count = copies.length; i < count; ) {
      const copy = copies[i] as Copy;
      progress[0] = start + ++i;
      if (copy.timers.nextMs <= nowMs) copy.runTimers(nowMs);
      copy.hooks.onUpdate?.(copy.context, dtMs);
      if (queued.length) runJobs();
    }
  }

  *#plan(command: Command): Generator<Round, undefined> {
    const stage = this.#stage;
    stage.causes = [];
    switch (command.do) {
      case "load":
        this.#stage = new Stage(command.component, command.seed);
        break;
      case "create":
        yield* this.#create(command.copies);
        break;
      case "update":
        stage.nowMs += command.dtMs;
        stage.frame++;
        yield { copies: this.#stage.copies, dtMs: command.dtMs };
        break;
      case "deliver":
        yield* this.#deliver(command.events);
        break;
      case "click":
        this.#copies.get(command.copy)?.click(command.object);
        break;
      case "show":
        this.#copies.get(command.copy)?.show(command.object, command.visible);
        break;
      case "destroy":
        yield* this.#destroy(command.ids);
        break;
      case "collect":
        this.#collect(this.#stage.copies, command.poses && []);
        break;
    }
  }

  *#create(placements: readonly NewCopy[]): Generator<Round> {
    const objects = JSON.stringify(this.#stage.component.objects);
    const copies = placements.map((placement) => {
      this.#tick();
      return new Copy(this.#stage, placement, JSON.parse(objects));
    });
    for (const copy of copies) this.#copies.set(copy.id, copy);
    this.#stage.copies = [...this.#copies.values()];
    const script = this.#script;
    if (script) yield { copies, turn: (copy) => copy.create(script) };
  }

  *#deliver(events: readonly GameEvent[]): Generator<Round> {
    const stage = this.#stage;
    const observers = this.#stage.copies.filter((copy) => copy.observes);
    for (const event of events) {
      const { name, causes = [] } = event;
      this.#tick();
      stage.causes = causes.includes(name) ? causes : [...causes, name];
      const listeners = stage.listeners.get(name);
      if (listeners) yield { copies: [...listeners], turn: (copy) => copy.handle(event) };
      if (observers.length > 0) yield { copies: observers, turn: (copy) => copy.observe(event) };
    }
  }

  *#destroy(ids: readonly string[]): Generator<Round> {
    const copies = ids.flatMap((id) => this.#copies.get(id) ?? []);
    yield { copies, turn: (copy) => copy.destroy() };
    this.#collect(copies);
    for (const copy of copies) {
      copy.stop();
      this.#copies.delete(copy.id);
    }
    this.#stage.copies = [...this.#copies.values()];
  }

  /** A player calls this in every frame, so it has plain loops, which the engine runs several times faster. */
  #collect(copies: readonly Copy[], poses?: Pose[]): void {
    const changed: Reply["changed"] = [];
    for (let i = 0; i < copies.length; i++) {
      const { id, placed } = copies[i] as Copy;
      let whole: [string, ObjectState][] | undefined;
      this.#tick();
      for (let j = 0; j < placed.length; j++) {
        const object = placed[j] as Placed;
        if (!object.changed && !object.posed) continue;
        if (poses && !object.changed) {
          poses.push(poseOf(id, object.state));
        } else {
          whole ??= [];
          whole.push([object.state.id, object.state]);
        }
        object.changed = object.posed = false;
      }
      if (whole) changed.push({ copy: id, objects: Object.fromEntries(whole) });
    }
    this.#stage.reply.changed = changed;
    this.#stage.reply.poses = poses;
  }

  /** Begins a turn, or shows the host that long work of the runtime's own is getting on. */
  #tick(): void {
    this.progress[0] = (this.progress[0] ?? 0) + 1;
  }
}

function poseOf(copy: string, state: ObjectState): Pose {
  const { position, rotationDeg, scale } = state.transform;
  return [copy, state.id, state.visible, state.alpha, position.x, position.y, rotationDeg, scale.x, scale.y];
}

/** Drops what storming copies sent, so that the storm does not reach the others. */
function withoutStorms(reply: Reply): Reply {
  if (!reply.faults) return reply;
  const storming = new Set(reply.faults.filter((fault) => fault.kind === "event-storm").map((fault) => fault.copy));
  const calm = (sent: { copy: string }) => !storming.has(sent.copy);
  return { ...reply, events: reply.events?.filter(calm), actions: reply.actions?.filter(calm) };
}
