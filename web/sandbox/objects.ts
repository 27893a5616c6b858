// The handles that ctx.objects returns. Their state is private, so a script changes it only through them.

import type { ButtonObject, Point, SpineObject, Transform, TransformChange } from "./api.ts";
import { boundedText, finite, oneOf, refuse } from "./arguments.ts";
import type { Component, ObjectState } from "./protocol.ts";

/** One object of one copy. */
export interface Placed {
  readonly state: ObjectState;
  /** Whether the host has yet to collect the state. */
  changed: boolean;
}

const { isFinite: isFiniteNumber } = Number;

export class ObjectHandle implements ButtonObject<string>, SpineObject<string, string> {
  readonly #placed: Placed;
  readonly #component: Component;

  constructor(placed: Placed, component: Component) {
    this.#placed = placed;
    this.#component = component;
  }

  getTransform(): Transform {
    const { position, rotationDeg, scale } = this.#placed.state.transform;
    return { position: { x: position.x, y: position.y }, rotationDeg, scale: { x: scale.x, y: scale.y } };
  }

  setTransform(change: TransformChange): void {
    if (typeof change !== "object" || change === null) refuse("a transform", "an object", change);
    const placed = this.#placed;
    const transform = placed.state.transform;
    const { position, rotationDeg, scale } = change;
    placed.changed = true;
    if (position !== undefined) move(transform.position, position, "position");
    if (scale !== undefined) move(transform.scale, scale, "scale");
    if (rotationDeg === undefined) return;
    transform.rotationDeg = isFiniteNumber(rotationDeg) ? rotationDeg : finite("rotationDeg", rotationDeg);
  }

  setVisible(visible: boolean): void {
    const placed = this.#placed;
    placed.state.visible = !!visible;
    placed.changed = true;
  }

  setAlpha(alpha: number): void {
    const placed = this.#placed;
    const inRange = typeof alpha === "number" && alpha >= 0 && alpha <= 1;
    placed.state.alpha = inRange ? alpha : Math.min(Math.max(finite("alpha", alpha), 0), 1);
    placed.changed = true;
  }

  setTexture(alias: string): void {
    const state = this.#change("setTexture", "sprite", "button");
    state.texture = { alias: oneOf("a texture", alias, this.#component.textures) };
  }

  setText(text: string): void {
    this.#change("setText", "text", "button").text = boundedText("the text", `${text}`);
  }

  playAnimation(name: string, loop = false): void {
    const state = this.#change("playAnimation", "spine");
    state.animation = oneOf("an animation", name, this.#skeleton()?.animations);
    state.loop = !!loop;
    state.plays = (state.plays ?? 0) + 1;
  }

  setSkin(name: string): void {
    this.#change("setSkin", "spine").skin = oneOf("a skin", name, this.#skeleton()?.skins);
  }

  #skeleton() {
    return this.#component.skeletons[this.#placed.state.skeleton?.alias ?? ""];
  }

  #change(method: string, type: ObjectState["type"], otherType = type): ObjectState {
    const placed = this.#placed;
    const state = placed.state;
    if (state.type !== type && state.type !== otherType) {
      throw new TypeError(`${JSON.stringify(state.id)} is a ${state.type} object, which has no ${method}`);
    }
    placed.changed = true;
    return state;
  }
}

function move(point: Point, to: Partial<Point>, what: string): void {
  if (typeof to !== "object" || to === null) refuse(what, "an object with x and y", to);
  const { x, y } = to;
  if (x !== undefined) point.x = isFiniteNumber(x) ? x : finite(`${what}.x`, x);
  if (y !== undefined) point.y = isFiniteNumber(y) ? y : finite(`${what}.y`, y);
}
