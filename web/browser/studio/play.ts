// The frame in which the studio plays a game. Removing it ends the scripts' workers.

import { patienceMs, run } from "../player/clock.ts";
import { Player } from "../player/player.ts";
import type { Listener } from "../player/trace.ts";
import type { GameData } from "../render/data.ts";
import { Screen } from "../render/screen.ts";
import { newAssets } from "./drawing.ts";

async function play(game: GameData, listener: Listener): Promise<Player> {
  const assets = newAssets();
  await assets.load(game);
  const screen = await Screen.open(game, document.querySelector("canvas") as HTMLCanvasElement);
  const worker = new URL("worker.js", import.meta.url);
  const player = new Player(game, assets, screen, { seed: String(Date.now()), worker, patienceMs });
  player.listeners.add(listener);
  const fit = () => screen.fit({ width: innerWidth, height: innerHeight });
  addEventListener("resize", fit);
  fit();
  await player.start();
  run(player);
  return player;
}

export type PlayWindow = Window & { play: typeof play };

Object.assign(window, { play });
