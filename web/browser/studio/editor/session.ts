// An open project. An edit shows at once, and waits in a queue until the server has it.

import type { GameData } from "../../render/data.ts";
import { call, get, type Problem, problemOf, unreachable } from "../api.ts";
import { type Entry, foresee, indexOf, type Operation, type Outcome, type Project } from "./model.ts";

const retryMs = 2000;

interface Step {
  route: "edits" | "undo" | "redo";
  operations: Operation[];
  editId: string;
  /** The working copy already has the outcome, so the answer can leave the game out. */
  brief: boolean;
}

export interface Watcher {
  /** Anything at all has changed. */
  changed?(): void;
  /** The game is another one. */
  replaced?(): void;
  /** One field of one object has changed. */
  edited?(id: string, field: string): void;
}

const sessions = new Map<string, Session>();

window.onbeforeunload = (event) => {
  if ([...sessions.values()].some((session) => session.waiting > 0)) event.preventDefault();
};

export class Session {
  readonly path: string;
  readonly watchers = new Set<Watcher>();
  project: Project;
  game: GameData;
  index: Map<string, Entry>;
  trouble: "offline" | "conflict" | "deleted" | undefined;
  /** Why the latest edit was not taken. */
  refusal: Problem | undefined;
  /** An id or, for the game itself, "". With slot, it is that slot of a Spine object. */
  selected = "";
  slot: string | undefined;
  scene: string;

  #queue: Step[] = [];
  #sending = false;

  /** A session outlives its screen, so that it goes on saving. */
  static async open(id: string): Promise<Session> {
    const open = sessions.get(id);
    if (open && open.waiting > 0) return open;
    const session = new Session(await get<Project>(`projects/${id}`));
    sessions.set(id, session);
    session.#resume();
    return session;
  }

  private constructor(project: Project) {
    this.path = `projects/${project.id}`;
    this.project = project;
    this.game = project.data as GameData;
    this.index = indexOf(this.game);
    this.scene = this.game.scenes[0]?.id ?? "";
  }

  get waiting(): number {
    return this.#queue.length;
  }

  notify(): void {
    for (const watcher of this.watchers) watcher.changed?.();
  }

  select(id: string, slot?: string): void {
    this.selected = id;
    this.slot = slot;
    this.scene = this.index.get(id)?.scene ?? this.scene;
    this.notify();
  }

  /** Shows a change without saving it, as during a drag. Returns whether it could. */
  show(operation: Operation): boolean {
    if (!foresee(this.index, operation) || !("id" in operation)) return false;
    const field = operation.op === "set" ? operation.field : "overrides";
    for (const watcher of this.watchers) watcher.edited?.(operation.id, field);
    return true;
  }

  edit(operation: Operation): void {
    this.#enqueue("edits", [operation], this.show(operation));
  }

  /** For a value as it was typed, which only the server can check and fill. */
  submit(operation: Operation): void {
    this.#enqueue("edits", [operation], false);
  }

  travel(route: "undo" | "redo"): void {
    if (this.can(route)) this.#enqueue(route, [], false);
  }

  can(route: "undo" | "redo"): boolean {
    const last = this.#queue.at(-1)?.route;
    if (route === "undo") return this.project.canUndo || last === "edits" || last === "redo";
    return last === "undo" || (this.project.canRedo && last !== "edits");
  }

  /** Returns the revision once everything is saved. */
  async saved(): Promise<number> {
    while (this.waiting > 0) {
      if (this.trouble) throw new Error("Your latest edits are not saved yet. Try again once they are.");
      await new Promise<void>((resolve) => {
        const watcher = { changed: () => this.watchers.delete(watcher) && resolve() };
        this.watchers.add(watcher);
      });
    }
    return this.project.revision;
  }

  /** Looks for new versions of components, and for what others have changed. */
  async refresh(): Promise<void> {
    const project = await get<Project>(this.path).catch(() => undefined);
    if (!project || project.revision < this.project.revision) return;
    if (project.revision === this.project.revision) this.project.components = project.components;
    else if (this.waiting === 0) this.#adopt(project);
    this.notify();
  }

  /** Ends a conflict, by making the waiting edits to the latest game or by dropping them. */
  async resolve(keep: boolean): Promise<void> {
    const project = await get<Project>(this.path);
    this.#queue = keep ? this.#queue.filter(({ route }) => route === "edits") : [];
    this.trouble = undefined;
    this.#adopt(project);
    this.#send();
  }

  #enqueue(route: Step["route"], operations: Operation[], brief: boolean): void {
    this.#queue.push({ route, operations, brief, editId: crypto.getRandomValues(new Uint32Array(4)).join("-") });
    this.refusal = undefined;
    this.#send();
  }

  /** Takes up the edits that were waiting when the tab was reloaded. */
  #resume(): void {
    const kept = sessionStorage.getItem(this.path);
    if (!kept) return;
    const { revision, queue } = JSON.parse(kept) as { revision: number; queue: Step[] };
    this.#queue = queue;
    this.#adopt({ ...this.project, revision });
    this.#send();
  }

  #report(): void {
    const kept = JSON.stringify({ revision: this.project.revision, queue: this.#queue });
    if (this.waiting > 0) sessionStorage.setItem(this.path, kept);
    else sessionStorage.removeItem(this.path);
    this.notify();
  }

  async #send(): Promise<void> {
    this.#report();
    if (this.#sending) return;
    this.#sending = true;
    for (let step = this.#queue[0]; step && this.trouble !== "conflict"; step = this.#queue[0]) {
      try {
        await this.#take(step);
        this.trouble = undefined;
      } catch (error) {
        const problem = problemOf(error);
        if (problem.status === 404) [this.#queue, this.refusal, this.trouble] = [[], problem, "deleted"];
        else this.trouble = problem.status === 409 ? "conflict" : "offline";
      }
      this.#report();
      if (this.trouble === "offline") await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
    this.#sending = false;
  }

  /** Throws if the step must stay in the queue. */
  async #take({ route, ...edit }: Step): Promise<void> {
    const { revision, canUndo, canRedo } = this.project;
    if (route !== "edits" && !(route === "undo" ? canUndo : canRedo)) return void this.#queue.shift();
    let answer: Outcome | Project;
    try {
      answer = await call("POST", `${this.path}/${route}`, route === "edits" ? { revision, ...edit } : { revision });
    } catch (error) {
      const problem = problemOf(error);
      if ([unreachable, 401, 408, 429].includes(problem.status) || problem.status >= 500) throw problem;
      answer = await get<Project>(this.path);
      if (answer.revision !== revision) throw Object.assign(problem, { status: 409 });
      this.refusal = problem;
    }
    this.#queue.shift();
    this.#adopt("project" in answer ? answer.project : answer);
    const [first] = edit.operations;
    const renames = first?.op === "set" && first.field === "id";
    const made = "project" in answer ? answer.ids?.[0] : undefined;
    if (made && (renames || ["place", "add", "addScene"].includes(first?.op ?? ""))) this.select(made);
  }

  #adopt(project: Project): void {
    this.project = project;
    if (!project.data) return;
    this.game = project.data;
    this.index = indexOf(this.game);
    for (const { operations, brief } of this.#queue) {
      if (brief) for (const operation of operations) foresee(this.index, operation);
    }
    if (!this.index.has(this.selected)) [this.selected, this.slot] = ["", undefined];
    const shown = this.index.get(this.selected) ?? this.index.get(this.scene);
    this.scene = shown?.scene ?? this.game.scenes[0]?.id ?? "";
    for (const watcher of this.watchers) watcher.replaced?.();
  }
}
