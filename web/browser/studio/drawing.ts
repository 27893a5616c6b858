// What the stage, the thumbnails and Play share.

import "pixi.js/unsafe-eval";
import { autoDetectRenderer, type Renderer } from "pixi.js";
import { Assets } from "../render/assets.ts";
import type { SpineRuntime } from "../render/spine.ts";
import * as spine42 from "../render/spine-4.2.ts";
import * as spine43 from "../render/spine-4.3.ts";

const runtimes: Record<string, SpineRuntime> = { "4.2": spine42, "4.3": spine43 };

export function newAssets(): Assets {
  return new Assets({ game: new URL(location.origin), spine: async (series) => runtimes[series] });
}

export function newRenderer(): Promise<Renderer> {
  return autoDetectRenderer({ backgroundAlpha: 0, antialias: true, preference: ["webgl", "canvas"] });
}
