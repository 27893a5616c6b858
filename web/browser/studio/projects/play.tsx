// Play: the game in a frame, with a console.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Player } from "../../player/player.ts";
import type { Listener } from "../../player/trace.ts";
import type { GameData } from "../../render/data.ts";
import type { PlayWindow } from "../play.ts";
import { count } from "../ui/format.ts";
import { useAction } from "../ui/hooks.ts";
import { Badge, Button, Failure, Field, Form } from "../ui/parts.tsx";

/** The console keeps this many lines, and shows new ones this often. */
const mostLines = 300;
const refreshMs = 100;

interface Line {
  kind: "event" | "action" | "error";
  text: string;
  from: string;
}

function listenerOf(log: (line: Line) => void): Listener {
  const said = (name: string, detail: unknown) => `${name} ${JSON.stringify(detail ?? undefined) ?? ""}`;
  return {
    event: ({ name, payload, copy }) => log({ kind: "event", text: said(name, payload), from: copy || "the game" }),
    action: ({ name, params, copy }) => log({ kind: "action", text: said(name, params), from: copy || "the game" }),
    error: ({ file, line, column, message, copy, component }) =>
      log({ kind: "error", text: `${file}:${line}:${column} ${message}`, from: copy ?? component }),
  };
}

function Lines({ lines }: { lines: Line[] }) {
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => log.current?.lastElementChild?.scrollIntoView({ block: "nearest" }), [lines]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and has nothing else to focus.
    <div ref={log} class="scroll log" role="log" aria-label="Events and errors" tabIndex={0}>
      {lines.length === 0 && <p class="muted">Events, actions and script errors appear here.</p>}
      {lines.map(({ kind, text, from }, i) => (
        <p key={i}>
          <Badge tone={kind === "error" ? "bad" : kind === "action" ? "script" : "accent"}>{kind}</Badge>
          <code class="grow">{text}</code>
          <small>{from}</small>
        </p>
      ))}
    </div>
  );
}

function parsePayload(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new Error('The payload is not JSON, such as { "points": 10 }.');
  }
}

function Run({ game, onRestart }: { game: GameData; onRestart(): void }) {
  const [player, setPlayer] = useState<Player>();
  const [shown, setShown] = useState({ lines: [] as Line[], errors: 0 });
  const fresh = useRef<Line[]>([]);
  const { problem, run } = useAction();
  useEffect(() => {
    const timer = setInterval(() => {
      const added = fresh.current.splice(0);
      const errors = added.filter(({ kind }) => kind === "error").length;
      if (added.length === 0) return;
      setShown((old) => ({ lines: [...old.lines, ...added].slice(-mostLines), errors: old.errors + errors }));
    }, refreshMs);
    return () => clearInterval(timer);
  }, []);
  const start = async (frame: HTMLIFrameElement) => {
    const listener = listenerOf((line) => fresh.current.push(line));
    setPlayer(await (frame.contentWindow as PlayWindow).play(JSON.parse(JSON.stringify(game)), listener));
  };
  const emit = async ({ name = "", payload = "" }: Record<string, string>) => player?.emit(name, parsePayload(payload));
  return (
    <main class="play">
      <iframe title="The game" src="/studio/play.html" onLoad={(event) => run(() => start(event.currentTarget))} />
      <section class="panel" aria-label="Console">
        <div class="row title">
          <h2 class="grow">Console</h2>
          {shown.errors > 0 && <Badge tone="bad">{count(shown.errors, "error")}</Badge>}
          <Button onClick={() => setShown({ lines: [], errors: 0 })}>Clear</Button>
          <Button onClick={onRestart}>Restart</Button>
        </div>
        <Failure problem={problem} />
        <Lines lines={shown.lines} />
        <div class="section">
          {player && (
            <Form verb="Send event" action={emit}>
              <Field label="Event" name="name" />
              <Field label="Payload, as JSON (optional)" name="payload" optional />
            </Form>
          )}
          {!player && !problem && <p role="status">Starting…</p>}
        </div>
      </section>
    </main>
  );
}

export function Play({ game }: { game: GameData }) {
  const [round, setRound] = useState(0);
  return <Run key={round} game={game} onRestart={() => setRound(round + 1)} />;
}
