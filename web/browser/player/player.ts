// Plays a game: its scenes, its actions, and the frames of its scripts and animations.

import type { NewCopy } from "../../sandbox/protocol.ts";
import type { Assets } from "../render/assets.ts";
import {
  type ComponentData,
  componentOf,
  type GameData,
  type GameObject,
  objectsOf,
  rootOf,
  type Step,
} from "../render/data.ts";
import { gameOwner, SceneView } from "../render/scene.ts";
import type { Screen } from "../render/screen.ts";
import type { Listener, TracedAction } from "./trace.ts";
import { World, type WorldOptions } from "./world.ts";

export class Player {
  readonly listeners = new Set<Listener>();

  readonly #game: GameData;
  readonly #assets: Assets;
  readonly #screen: Screen;
  readonly #world: World;
  /** Each scene's own objects, as a component without a script, so that they follow the rules of any other. */
  readonly #scenes = new Map<string, ComponentData>();
  #view: SceneView | undefined;
  #actions: TracedAction[] = [];
  #nextScene: string | undefined;
  /** The end of the work that has been asked for. One thing is done at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    game: GameData,
    assets: Assets,
    screen: Screen,
    options: Omit<WorldOptions, "listener" | "show" | "pose">,
  ) {
    this.#game = game;
    this.#assets = assets;
    this.#screen = screen;
    for (const scene of game.scenes) {
      this.#scenes.set(scene.id, { name: "", version: 0, root: rootOf(game, scene), exposed: [], assets: game.assets });
    }
    const tell = (call: (listener: Listener) => void) => this.listeners.forEach(call);
    this.#world = new World({
      ...options,
      show: (copy, state) => this.#view?.node(copy, state.id)?.show(state),
      pose: (pose) => this.#view?.node(pose[0], pose[1])?.pose(pose),
      listener: {
        event: (event) => tell((listener) => listener.event?.(event)),
        error: (error, version) => tell((listener) => listener.error?.(error, version)),
        action: (action) => {
          this.#actions.push(action);
          tell((listener) => listener.action?.(action));
        },
      },
    });
  }

  get frame(): number {
    return this.#world.frame;
  }

  /** Starts the scripts, and builds the first scene. */
  start(): Promise<void> {
    return this.#enqueue(async () => {
      await Promise.all([...this.#game.components, ...this.#scenes.values()].map((data) => this.#world.load(data)));
      await this.#enter(this.#game.scenes[0]?.id);
    });
  }

  step(frames = 1, dtMs = 1000 / 60): Promise<void> {
    return this.#enqueue(async () => {
      for (let i = 0; i < frames; i++) {
        await this.#world.step(dtMs);
        this.#view?.advance(dtMs);
        await this.#act();
        await this.#world.collect();
      }
    });
  }

  /** Sends an event from the game to every copy. */
  emit(name: string, payload?: unknown): Promise<void> {
    return this.#give(async () => this.#world.emit(name, payload));
  }

  /** Presses a button of a copy or, without one, of the scene. One that is not shown does nothing. */
  click(id: string, copy = gameOwner): Promise<void> {
    return this.#give(async () => {
      if (this.#view?.shows(copy, id)) await this.#world.tell({ do: "click", copy, object: id });
    });
  }

  /** Runs onDestroy for every copy. The objects stay as it leaves them. */
  stop(): Promise<void> {
    return this.#enqueue(() => this.#world.clear());
  }

  /** Returns an object of a copy or, without one, of the scene, as it is drawn. */
  object(id: string, copy = gameOwner): GameObject | undefined {
    return this.#view?.node(copy, id)?.state;
  }

  draw(): void {
    if (this.#view) this.#screen.draw(this.#view.view);
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work).then(() => this.draw());
    this.#queue = done.catch(() => {}); // The caller hears of it through done.
    return done;
  }

  #give(input: () => Promise<void>): Promise<void> {
    return this.#enqueue(async () => {
      await input();
      await this.#world.settle();
      await this.#act();
      await this.#world.collect();
    });
  }

  async #enter(id: string | undefined): Promise<void> {
    const scene = this.#game.scenes.find((candidate) => candidate.id === id);
    const own = this.#scenes.get(id ?? "");
    if (!scene || !own) return;
    await this.#world.clear();
    this.#view?.destroy();
    this.#view = new SceneView(this.#game, scene, this.#assets);
    this.#view.onClick = (copy, button) => void this.click(button, copy);
    const copies = new Map<ComponentData, NewCopy[]>([[own, [{ id: gameOwner }]]]);
    for (const copy of objectsOf(own.root).filter(({ type }) => type === "component")) {
      const component = componentOf(this.#game, copy);
      if (!copies.has(component)) copies.set(component, []);
      copies.get(component)?.push({ id: copy.id, overrides: copy.overrides });
    }
    for (const [component, placed] of copies) await this.#world.place(component, placed);
    await this.#world.collect();
  }

  /** Runs the actions that have been asked for. Those that they lead to wait for the next frame, so none can loop. */
  async #act(): Promise<void> {
    for (const action of this.#actions.splice(0)) {
      const steps = Object.hasOwn(this.#game.actions, action.name) ? this.#game.actions[action.name] : [];
      for (const step of steps ?? []) await this.#perform(step, action);
    }
    await this.#world.settle();
    const next = this.#nextScene;
    this.#nextScene = undefined;
    await this.#enter(next);
  }

  async #perform(step: Step, action: TracedAction): Promise<void> {
    if (step.do === "emit") {
      this.#world.emit(step.event, "payload" in step ? step.payload : action.params);
    } else if (step.do === "goTo") {
      this.#nextScene = step.scene;
    } else {
      const copy = step.targets ? gameOwner : (action.copy ?? gameOwner);
      const visible = step.do === "toggle" ? step.do : step.do === "show";
      for (const object of step.targets ?? action.targets ?? []) {
        await this.#world.tell({ do: "show", copy, object, visible });
      }
    }
  }
}
