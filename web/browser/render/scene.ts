// Draws a scene. It runs no script, so an editor can use it as it is.

import { Bounds, Container } from "pixi.js";
import { applyOverrides } from "../../sandbox/exposed.ts";
import type { ObjectState, Pose } from "../../sandbox/protocol.ts";
import type { Assets, Shelf } from "./assets.ts";
import { type Content, contentOf } from "./content.ts";
import { componentOf, type GameData, type GameObject, objectsOf, rootOf, type SceneData } from "./data.ts";
import type { Rig } from "./spine.ts";

/** The owner of a scene's own objects, as opposed to those inside a copy. No copy has this id. */
export const gameOwner = "";

/** One object on the stage. */
class Node {
  readonly view = new Container();
  readonly content: Content | undefined;
  /** The point of the parent from which the position is measured. */
  readonly #origin = { x: 0, y: 0 };
  #state: GameObject;

  constructor(state: GameObject, shelf: Shelf) {
    this.#state = state;
    this.content = contentOf(state, shelf);
    if (this.content) this.view.addChild(this.content.view);
    this.content?.show(state, undefined);
    this.#place();
  }

  get state(): GameObject {
    return this.#state;
  }

  /** Shows another state of the same object. What it holds stays as it is. */
  show(state: GameObject): void {
    this.content?.show(state, this.#state);
    this.#state = state;
    this.#place();
  }

  pose([, , visible, alpha, x, y, rotationDeg, scaleX, scaleY]: Pose): void {
    const transform = { position: { x, y }, rotationDeg, scale: { x: scaleX, y: scaleY } };
    this.#state = { ...this.#state, visible, alpha, transform };
    this.#place();
  }

  alignIn(box: Bounds): void {
    const align = this.#state.align ?? "";
    const part = (start: string, end: string) => (align.includes(start) ? 0 : align.includes(end) ? 1 : 0.5);
    this.#origin.x = box.x + box.width * part("left", "right");
    this.#origin.y = box.y + box.height * part("top", "bottom");
    this.#place();
  }

  #place(): void {
    const { visible, alpha, transform } = this.#state;
    this.view.visible = visible;
    this.view.alpha = alpha;
    this.view.position.set(this.#origin.x + transform.position.x, this.#origin.y + transform.position.y);
    this.view.angle = transform.rotationDeg;
    this.view.scale.copyFrom(transform.scale);
  }
}

export class SceneView {
  readonly view: Container;
  /** Called when a button is pressed, with the id of the copy that it is in, or gameOwner. */
  onClick: (owner: string, id: string) => void = () => {};

  readonly #game: GameData;
  readonly #assets: Assets;
  readonly #nodes = new Map<string, Map<string, Node>>();
  readonly #rigs: Rig[] = [];

  constructor(game: GameData, scene: SceneData, assets: Assets) {
    this.#game = game;
    this.#assets = assets;
    this.view = this.#build(rootOf(game, scene), gameOwner, assets.shelf(game.assets)).view;
  }

  node(owner: string, id: string): Node | undefined {
    return this.#nodes.get(owner)?.get(id);
  }

  /** Whether an object is visible, along with all that hold it. */
  shows(owner: string, id: string): boolean {
    let view: Container | null | undefined = this.node(owner, id)?.view;
    while (view?.visible && view !== this.view) view = view.parent;
    return view === this.view && view.visible;
  }

  /** Moves Spine animations on. */
  advance(dtMs: number): void {
    for (const rig of this.#rigs) rig.advance(dtMs / 1000);
  }

  destroy(): void {
    this.view.destroy({ children: true });
  }

  #build(object: GameObject, owner: string, shelf: Shelf): Node {
    const node = new Node(object, shelf);
    this.#nodes.set(owner, (this.#nodes.get(owner) ?? new Map()).set(object.id, node));
    const build = (children: GameObject[] = []) => children.map((child) => this.#build(child, owner, shelf));
    if (object.type === "button") node.content?.view.on("pointertap", () => this.onClick(owner, object.id));
    if (object.type === "container") arrange(node.view, build(object.children), object);
    if (object.type === "component") arrange(node.view, [this.#buildCopy(object)], object);
    const rig = node.content?.rig;
    if (!rig) return node;
    this.#rigs.push(rig);
    for (const [slot, children] of Object.entries(object.slots ?? {})) {
      rig.attach(slot, arrange(new Container(), build(children), {}));
    }
    return node;
  }

  #buildCopy(copy: GameObject): Node {
    const component = componentOf(this.#game, copy);
    const root = structuredClone(component.root);
    const objects = objectsOf(root).map((state) => [state.id, { state: state as ObjectState }] as const);
    applyOverrides(new Map(objects), copy.overrides ?? {});
    root.size = copy.size ?? root.size;
    return this.#build(root, copy.id, this.#assets.shelf(component.assets));
  }
}

/** Adds children to a parent. Without a size, its box is that around the children that are not aligned to it. */
function arrange(parent: Container, children: Node[], { size }: Pick<GameObject, "size">): Container {
  const aligned = children.filter((child) => child.state.align);
  let box = new Bounds(0, 0, size?.width ?? 0, size?.height ?? 0);
  if (!size && aligned.length > 0) {
    for (const child of children) if (!child.state.align) parent.addChild(child.view);
    box = parent.getLocalBounds().clone();
    parent.removeChildren();
  }
  for (const child of aligned) child.alignIn(box);
  for (const child of children) parent.addChild(child.view);
  return parent;
}
