// The page of a build. ?seed=N decides ctx.random, and with ?paused frames pass only by tenon.step().

import { Assets, download } from "../render/assets.ts";
import type { GameData } from "../render/data.ts";
import { Screen } from "../render/screen.ts";
import type { SpineRuntime } from "../render/spine.ts";
import { patienceMs, run } from "./clock.ts";
import { Player } from "./player.ts";
import { type Listener, reporter, type TracedAction, type TracedError, type TracedEvent } from "./trace.ts";

const spineSeries = ["4.2", "4.3"];
/** How many of the latest entries of each kind the trace keeps. */
const longestTrace = 10_000;

const query = new URLSearchParams(location.search);
const status = document.querySelector("p") as HTMLParagraphElement;

async function loadSpine(series: string): Promise<SpineRuntime | undefined> {
  return spineSeries.includes(series) ? import(new URL(`spine-${series}.js`, import.meta.url).href) : undefined;
}

function record(player: Player) {
  const trace = { events: [] as TracedEvent[], actions: [] as TracedAction[], errors: [] as TracedError[] };
  const keep = <T>(list: T[], entry: T) => {
    if (list.push(entry) > 2 * longestTrace) list.splice(0, longestTrace);
  };
  const listener: Listener = {
    event: (event) => keep(trace.events, event),
    action: (action) => keep(trace.actions, action),
    error(error) {
      keep(trace.errors, error);
      console.error("%s", `${error.component}: ${error.file}:${error.line}:${error.column}: ${error.message}`);
    },
  };
  player.listeners.add(listener);
  return trace;
}

async function play(): Promise<void> {
  const url = new URL("game.json", location.href);
  const game: GameData = await (await download(url, "no-cache")).json();
  document.body.style.background = game.background;
  const assets = new Assets({ game: url, spine: loadSpine });
  await assets.load(game);
  const screen = await Screen.open(game, document.querySelector("canvas") as HTMLCanvasElement);
  const player = new Player(game, assets, screen, {
    seed: query.get("seed") ?? String(Date.now()),
    worker: new URL("worker.js", import.meta.url),
    patienceMs: query.has("paused") ? Number.POSITIVE_INFINITY : patienceMs,
  });
  const trace = record(player);
  if (game.reportUrl) player.listeners.add(reporter(game.reportUrl));
  const fit = () => {
    screen.fit({ width: innerWidth, height: innerHeight });
    player.draw();
  };
  addEventListener("resize", fit);
  fit();
  await player.start();
  Object.assign(window, { tenon: Object.assign(player, { trace }) });
  status.hidden = true;
  if (!query.has("paused")) await run(player);
}

play().catch((error: unknown) => {
  status.textContent = `The game cannot run. ${error}`;
  status.hidden = false;
  console.error(error);
});
