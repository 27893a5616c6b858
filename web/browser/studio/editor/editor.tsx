// The editor's screen: its bar, its panels and its keys.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { get } from "../api.ts";
import { Builds } from "../projects/builds.tsx";
import { Play } from "../projects/play.tsx";
import { count } from "../ui/format.ts";
import { useAction, useLoad, useReturn, useTitle, useWindowEvent } from "../ui/hooks.ts";
import { Await, Button, Failure } from "../ui/parts.tsx";
import { AddMenu, AssetsPanel } from "./add.tsx";
import { StageCanvas } from "./canvas.ts";
import type { Forms } from "./controls.tsx";
import type { Workbench } from "./place.ts";
import { Properties } from "./properties.tsx";
import { Session } from "./session.ts";
import { Stage } from "./stage.tsx";
import { Tree } from "./tree.tsx";

const modes = ["Edit", "Play", "Builds"] as const;
type Mode = (typeof modes)[number];

function Notices({ session }: { session: Session }) {
  const { problem, run } = useAction();
  const waiting = count(session.waiting, "edit");
  const dismiss = () => {
    session.refusal = undefined;
    session.notify();
  };
  return (
    <div class="notices stack">
      {session.trouble === "offline" && (
        <p class="notice warn" role="alert">
          The connection is lost. This tab keeps your {waiting}, and saves as soon as the server answers.
        </p>
      )}
      {session.trouble === "conflict" && (
        <div class="notice warn" role="alert">
          <p>This project was changed somewhere else. This tab keeps your {waiting} until you choose.</p>
          <div class="row">
            <Button kind="primary" onClick={() => run(() => session.resolve(true))}>
              Apply mine on top
            </Button>
            <Button onClick={() => run(() => session.resolve(false))}>Discard mine</Button>
          </div>
          <Failure problem={problem} />
        </div>
      )}
      <Failure problem={session.refusal}>
        <Button onClick={dismiss}>Dismiss</Button>
      </Failure>
    </div>
  );
}

function Bar({ session, mode, onMode }: { session: Session; mode: Mode; onMode(mode: Mode): void }) {
  const off = (route: "undo" | "redo") => mode !== "Edit" || !session.can(route);
  return (
    <header class="bar">
      <div class="row grow">
        <img src="/studio/icon.svg" alt="" width={20} height={20} />
        <a href="#/projects">Projects</a>
        <span class="muted">/</span>
        <h1 class="clip">{session.game.name}</h1>
        <span class="muted saving" role="status">
          {session.trouble ? "Not saved" : session.waiting > 0 ? "Saving…" : "Saved"}
        </span>
      </div>
      <div class="segments">
        {modes.map((name) => (
          <Button key={name} kind="quiet" pressed={name === mode} onClick={() => onMode(name)}>
            {name}
          </Button>
        ))}
      </div>
      <div class="row grow end">
        <Button kind="quiet" disabled={off("undo")} onClick={() => session.travel("undo")}>
          Undo
        </Button>
        <Button kind="quiet" disabled={off("redo")} onClick={() => session.travel("redo")}>
          Redo
        </Button>
        <a href="#/library">Asset library</a>
      </div>
    </header>
  );
}

function shortcut(session: Session, event: KeyboardEvent): void {
  if ((event.target as Element).closest("input:not([type=checkbox]), textarea, dialog, [popover]")) return;
  const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const { selected: id, slot } = session;
  const removes = (key === "delete" || key === "backspace") && slot === undefined && session.index.get(id)?.parent;
  if (command && (key === "z" || key === "y")) session.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (removes && !event.repeat) session.edit({ op: "remove", id });
  else if (key === "escape") return void session.select("");
  else return;
  event.preventDefault();
}

function Editor({ forms, ...bench }: Workbench & { forms: Forms }) {
  const { session, canvas } = bench;
  const [mode, setMode] = useState<Mode>("Edit");
  const [, setChanges] = useState(0);
  useLayoutEffect(() => {
    const watcher = { changed: () => setChanges((n) => n + 1) };
    session.watchers.add(watcher);
    return () => {
      session.watchers.delete(watcher);
      canvas.close();
    };
  }, []);
  useTitle(session.game.name);
  useReturn(() => session.refresh());
  useWindowEvent<KeyboardEvent>("keydown", (event) => mode === "Edit" && shortcut(session, event));
  const assets = useMemo(() => <AssetsPanel {...bench} />, []);
  return (
    <div class="shell">
      <Bar session={session} mode={mode} onMode={setMode} />
      <Notices session={session} />
      <main class="editor" hidden={mode !== "Edit"}>
        <section class="panel outline" aria-label="Tree">
          <div class="row title">
            <h2 class="grow">Tree</h2>
            <AddMenu {...bench} />
          </div>
          <Tree {...bench} />
        </section>
        <Stage {...bench} />
        {assets}
        <Properties {...bench} forms={forms} />
      </main>
      {mode === "Play" && <Play game={session.game} />}
      {mode === "Builds" && <Builds session={session} />}
    </div>
  );
}

export function EditorScreen({ id }: { id: string }) {
  const opened = useLoad(async () => {
    const [session, forms] = await Promise.all([Session.open(id), get<Forms>("studio/forms")]);
    return { session, forms, canvas: await StageCanvas.open(session) };
  }, []);
  if (opened.value) return <Editor {...opened.value} />;
  return (
    <main class="page">
      <a href="#/projects">Projects</a>
      <Await loaded={opened}>{() => null}</Await>
    </main>
  );
}
