// The picture on the stage. It follows a session, and draws again only the area that an edit touches.

import { Bounds, Container, Graphics, Matrix, type PointData, type Renderer } from "pixi.js";
import type { GameData } from "../../render/data.ts";
import { problemOf } from "../api.ts";
import { newAssets, newRenderer } from "../drawing.ts";
import { Pieces } from "./pieces.ts";
import type { Session, Watcher } from "./session.ts";

const zoomRange = { min: 0.02, max: 32 };
const fitMargin = 32;
/** In pixels of the screen, around an area that is drawn again, for soft edges. */
const bleed = 4;

export class StageCanvas implements Watcher {
  readonly element = document.createElement("canvas");
  /** From the game to the element, in CSS pixels. */
  readonly camera = new Matrix();
  pieces: Pieces | undefined;
  /** Counts the times that a scene has been arranged. */
  arrangements = 0;

  readonly #session: Session;
  readonly #renderer: Renderer;
  readonly #assets = newAssets();
  readonly #backdrop = new Graphics();
  readonly #world = new Container();
  readonly #root = new Container({ children: [this.#world] });
  #loaded = "";
  #scene = "";
  #room = { width: 1, height: 1 };
  #fitted = true;
  #dirty: Bounds | undefined;
  #closed = false;

  static async open(session: Session): Promise<StageCanvas> {
    const canvas = new StageCanvas(session, await newRenderer());
    session.watchers.add(canvas);
    await canvas.replaced();
    return canvas;
  }

  private constructor(session: Session, renderer: Renderer) {
    this.#session = session;
    this.#renderer = renderer;
  }

  close(): void {
    this.#closed = true;
    this.#session.watchers.delete(this);
    this.pieces?.destroy();
    this.#renderer.destroy();
  }

  async replaced(): Promise<void> {
    const { game } = this.#session;
    const wanted = JSON.stringify([game.size, game.assets, game.components]);
    if (wanted !== this.#loaded) {
      this.pieces?.destroy();
      [this.pieces, this.#loaded] = [undefined, ""];
      await this.#load(game);
      if (game !== this.#session.game || this.#closed) return;
      [this.pieces, this.#loaded] = [new Pieces(game, this.#assets), wanted];
    }
    this.#backdrop.clear().rect(0, 0, game.size.width, game.size.height).fill(game.background);
    this.#arrange();
  }

  async #load(game: GameData): Promise<void> {
    try {
      await this.#assets.load(game);
    } catch (error) {
      this.#session.refusal = problemOf(error);
    }
  }

  changed(): void {
    if (this.pieces && this.#scene !== this.#session.scene) this.#arrange();
  }

  edited(id: string, field: string): void {
    const { object, parent } = this.#session.index.get(id) ?? {};
    if (!object || !this.pieces) return;
    const regroups = field === "align" ? parent?.parent : field.startsWith("size") && object.type === "container";
    if (regroups) this.#arrange();
    else this.#invalidate(this.pieces.update(object, field.startsWith("transform")));
  }

  #arrange(): void {
    this.#scene = this.#session.scene;
    this.pieces?.arrange(this.#session.index, this.#scene);
    this.arrangements++;
    this.#redraw();
  }

  resize(width: number, height: number): void {
    this.#room = { width: Math.max(width, 1), height: Math.max(height, 1) };
    this.#renderer.resize(this.#room.width, this.#room.height, devicePixelRatio);
    Object.assign(this.element, { width: this.#renderer.canvas.width, height: this.#renderer.canvas.height });
    if (this.#fitted) this.fit();
    else this.#redraw();
  }

  fit(): void {
    const [room, { size }] = [this.#room, this.#session.game];
    const most = Math.min((room.width - 2 * fitMargin) / size.width, (room.height - 2 * fitMargin) / size.height);
    const zoom = Math.max(most, zoomRange.min);
    this.camera.set(zoom, 0, 0, zoom, (room.width - size.width * zoom) / 2, (room.height - size.height * zoom) / 2);
    this.#fitted = true;
    this.#redraw();
  }

  pan(x: number, y: number): void {
    this.camera.translate(x, y);
    this.#fitted = false;
    this.#redraw();
  }

  zoom(by: number, at: PointData = { x: this.#room.width / 2, y: this.#room.height / 2 }): void {
    const factor = Math.min(Math.max(this.camera.a * by, zoomRange.min), zoomRange.max) / this.camera.a;
    this.camera.translate(-at.x, -at.y).scale(factor, factor);
    this.pan(at.x, at.y);
  }

  /** Returns where a pointer is on the element. */
  pointOf({ clientX, clientY }: MouseEvent): PointData {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #view(): Bounds {
    const view = new Bounds(0, 0, this.#room.width, this.#room.height);
    view.applyMatrix(this.camera.clone().invert());
    return view;
  }

  #redraw(): void {
    this.#invalidate(this.#view());
    this.#session.notify();
  }

  #invalidate(area: Bounds): void {
    if (!this.#dirty) requestAnimationFrame(() => this.#draw());
    this.#dirty ??= new Bounds();
    this.#dirty.addBounds(area);
  }

  #draw(): void {
    const [area, context] = [this.#dirty, this.element.getContext("2d")];
    this.#dirty = undefined;
    if (!area || !context || !this.pieces || this.#closed || area.isEmpty()) return;
    const reach = area.clone().pad((2 * bleed) / this.camera.a);
    this.#world.setFromMatrix(this.camera);
    this.#world.addChild(this.#backdrop);
    for (const { box, scene } of this.pieces.all) {
      const apart = box.minX > reach.maxX || box.maxX < reach.minX || box.minY > reach.maxY || box.maxY < reach.minY;
      if (!apart) this.#world.addChild(scene.view);
    }
    this.#renderer.render(this.#root);
    this.#world.removeChildren();
    area.applyMatrix(this.camera);
    const { x, y, width, height } = area.pad(bleed).scale(this.#renderer.resolution).ceil();
    context.clearRect(x, y, width, height);
    context.drawImage(this.#renderer.canvas as HTMLCanvasElement, x, y, width, height, x, y, width, height);
  }
}
