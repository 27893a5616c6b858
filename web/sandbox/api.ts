// What a component's script sees. This file holds only types: it is pasted into the declarations
// that are generated for each package, and the runtime implements it.

export interface Point {
  x: number;
  y: number;
}

export interface Transform {
  position: Point;
  rotationDeg: number;
  scale: Point;
}

/** The parts of a transform to change. The others keep their values. */
export interface TransformChange {
  position?: Partial<Point>;
  rotationDeg?: number;
  scale?: Partial<Point>;
}

/** What an event carries: whatever `JSON.parse` makes of the value that was emitted. */
export type Payload = ReturnType<typeof JSON.parse>;

export interface ContainerObject {
  /** Returns a copy: change the object with `setTransform`. */
  getTransform(): Transform;
  setTransform(change: TransformChange): void;
  setVisible(visible: boolean): void;
  /** From 0, invisible, to 1. Other numbers are clamped. */
  setAlpha(alpha: number): void;
}

export interface SpriteObject<Alias extends string> extends ContainerObject {
  /** Shows another of the component's own images. */
  setTexture(alias: Alias): void;
}

export interface SpineObject<Animation extends string, Skin extends string> extends ContainerObject {
  /** Plays an animation from its start: once, unless `loop` is true. */
  playAnimation(name: Animation, loop?: boolean): void;
  setSkin(name: Skin): void;
}

export interface TextObject extends ContainerObject {
  setText(text: string): void;
}

export interface ButtonObject<Alias extends string> extends SpriteObject<Alias>, TextObject {}

export interface ContextOf<Objects, Props> {
  /** The id of this copy. */
  readonly id: string;
  /** This copy's exposed fields, keyed "objectId.field". */
  readonly props: Props;
  /** Returns one of this copy's objects, by its id in `root`. */
  objects<Id extends keyof Objects>(id: Id): Objects[Id];
  /** Runs one of the game's actions. `params` is sent as JSON. */
  runAction(name: string, params?: unknown): void;
  /** Sends an event to every copy, this one too, after the running hook. `payload` is sent as JSON. */
  emit(name: string, payload?: unknown): void;
  /** Calls `handler` for each event of that name. Returns a function that ends this. */
  on(name: string, handler: (payload: Payload) => unknown): () => void;
  /** Calls `handler` once, after that much game time. Timers stop with the copy. */
  setTimeout(handler: () => unknown, delayMs?: number): number;
  /** Calls `handler` each time that much game time has passed. */
  setInterval(handler: () => unknown, everyMs: number): number;
  clearTimeout(timer: number | null | undefined): void;
  clearInterval(timer: number | null | undefined): void;
  /** Returns a number from 0 up to 1. The game's seed and the copy's id decide the sequence. */
  random(): number;
}

export interface HooksOf<Context> {
  /** Runs when the copy is built. */
  onCreate?(ctx: Context): unknown;
  /** Runs every frame. */
  onUpdate?(ctx: Context, dtMs: number): unknown;
  /** Runs for every game event. */
  onEvent?(ctx: Context, name: string, payload: Payload): unknown;
  /** Runs when the game stops. */
  onDestroy?(ctx: Context): unknown;
}
