// A component as a placed copy looks by default. One renderer draws them all, since a page may have few.

import { Container, type Renderer } from "pixi.js";
import { useEffect, useRef, useState } from "preact/hooks";
import type { GameData } from "../../render/data.ts";
import { SceneView } from "../../render/scene.ts";
import { get } from "../api.ts";
import { newAssets, newRenderer } from "../drawing.ts";
import { pathOf, type Summary } from "./model.ts";

/** How much of the picture the component fills at most, and how far it is enlarged for that. */
const fill = 0.8;
const largestScale = 2.5;

let shared: Promise<Renderer> | undefined;

async function paint(path: string, canvas: HTMLCanvasElement): Promise<void> {
  const game = await get<GameData>(path);
  const [scene, component] = [game.scenes[0], game.components[0]];
  if (!scene || !component) return;
  const assets = newAssets();
  await assets.load(game);
  shared ??= newRenderer();
  const renderer = await shared;
  const { width, height } = canvas;
  const { view } = new SceneView(game, scene, assets);
  const box = view.getLocalBounds();
  const scale = Math.min((fill * width) / box.width, (fill * height) / box.height, largestScale);
  view.pivot.set(box.x + box.width / 2, box.y + box.height / 2);
  view.position.set(width / 2, height / 2);
  view.scale.set(scale);
  const stage = new Container({ children: [view] });
  renderer.resize(width, height);
  renderer.render(stage);
  canvas.getContext("2d")?.drawImage(renderer.canvas as HTMLCanvasElement, 0, 0);
  stage.destroy({ children: true });
  for (const texture of assets.shelf(component.assets).textures.values()) texture.destroy(true);
}

function Picture({ of, width }: { of: Summary; width: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [state, setState] = useState<"waiting" | "drawn" | "failed">("waiting");
  useEffect(() => {
    const target = canvas.current as HTMLCanvasElement;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      paint(`${pathOf(of)}/data`, target).then(
        () => setState("drawn"),
        () => setState("failed"),
      );
    });
    observer.observe(target);
    return () => observer.disconnect();
  }, []);
  return (
    <span class={`thumbnail ${state}`}>
      <canvas ref={canvas} width={width} height={width * 0.625} role="img" aria-label={`How ${of.name} looks`} />
      {state === "failed" && <small>It could not be drawn</small>}
    </span>
  );
}

export function Thumbnail({ of, width = 320 }: { of: Summary; width?: number }) {
  return <Picture key={of.versionId} of={of} width={width} />;
}
