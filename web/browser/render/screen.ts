// This has PixiJS do without eval, whatever its name suggests.
import "pixi.js/unsafe-eval";
import { autoDetectRenderer, type Container, type Renderer } from "pixi.js";
import type { GameData, Size } from "./data.ts";

/** The most device pixels along a side of the canvas. */
const longestSide = 4096;

/** The canvas that a game is drawn on. */
export class Screen {
  readonly #renderer: Renderer;
  readonly #size: Size;

  static async open(game: GameData, canvas: HTMLCanvasElement): Promise<Screen> {
    const { size, background } = game;
    const options = { canvas, width: 1, height: 1, background, antialias: true };
    return new Screen(await autoDetectRenderer({ ...options, preference: ["webgl", "canvas"] }), size);
  }

  private constructor(renderer: Renderer, size: Size) {
    this.#renderer = renderer;
    this.#size = size;
  }

  /** Scales the stage, in proportion, to fill as much of some room as it can. */
  fit(room: Size): void {
    const { width, height } = this.#size;
    const scale = Math.min(Math.max(room.width, 1) / width, Math.max(room.height, 1) / height);
    this.#renderer.resize(width, height, Math.min(scale * devicePixelRatio, longestSide / Math.max(width, height)));
    Object.assign(this.#renderer.canvas.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }

  draw(stage: Container): void {
    this.#renderer.render(stage);
  }
}
