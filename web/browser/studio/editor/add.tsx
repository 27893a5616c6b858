// The ways to add to a game: the + Add menu, and the Assets panel.

import { useRef, useState } from "preact/hooks";
import { matching, Search, useComponents } from "../library/library.tsx";
import type { Summary } from "../library/model.ts";
import { Thumbnail } from "../library/thumbnail.tsx";
import { Await, Badge, Button, Dialog, Empty } from "../ui/parts.tsx";
import { componentType, landing, place, type Workbench } from "./place.ts";

function Card({ component, onPick }: { component: Summary; onPick(id: string): void }) {
  const { componentId, name, version, hasScript } = component;
  return (
    <li class="card" draggable onDragStart={(event) => event.dataTransfer?.setData(componentType, componentId)}>
      <Thumbnail of={component} />
      <b class="clip" title={name}>
        {name}
      </b>
      <span class="row">
        <Badge>v{version}</Badge>
        {hasScript && <Badge tone="script">JS</Badge>}
        <span class="grow" />
        <Button label={`Add ${name}`} onClick={() => onPick(componentId)}>
          +
        </Button>
      </span>
    </li>
  );
}

function Shelf({ search, onPick }: { search: string; onPick(id: string): void }) {
  const cards = (all: Summary[]) =>
    matching(all, search).length === 0 ? (
      <Empty title={all.length > 0 ? "No component matches" : "Your library has no components yet"}>
        <a href="#/upload">Upload component</a>
      </Empty>
    ) : (
      <ul class="cards small">
        {matching(all, search).map((component) => (
          <Card key={component.componentId} component={component} onPick={onPick} />
        ))}
      </ul>
    );
  return <Await loaded={useComponents()}>{cards}</Await>;
}

export function AssetsPanel(bench: Workbench) {
  const [search, setSearch] = useState("");
  return (
    <section class="panel assets" aria-label="Assets">
      <h2>
        Assets <Search onSearch={setSearch} />
      </h2>
      <div class="scroll section">
        <Shelf search={search} onPick={(id) => place(bench, id)} />
      </div>
    </section>
  );
}

function Picker({ onPick, onClose }: { onPick(id: string): void; onClose(): void }) {
  const [search, setSearch] = useState("");
  const pick = (id: string) => {
    onPick(id);
    onClose();
  };
  return (
    <Dialog title="Add a component" onClose={onClose}>
      <Search onSearch={setSearch} />
      <Shelf search={search} onPick={pick} />
    </Dialog>
  );
}

export function AddMenu(bench: Workbench) {
  const { session } = bench;
  const menu = useRef<HTMLDivElement>(null);
  const [picking, setPicking] = useState(false);
  const freeID = (stem: string, n = 1): string => {
    const id = n === 1 ? stem : `${stem}_${n}`;
    return session.index.has(id) ? freeID(stem, n + 1) : id;
  };
  const add = (stem: string, fields: object) => () => {
    const { into, ...position } = landing(bench);
    session.edit({ op: "add", into, object: { type: stem, id: freeID(stem), transform: { position }, ...fields } });
  };
  const [anchor, alias] = [{ x: 0.5, y: 0.5 }, Object.keys(session.game.assets.textures)[0]];
  const items = {
    Component: () => setPicking(true),
    Group: add("group", { type: "container" }),
    Text: add("text", { text: "Text", anchor }),
    Button: add("button", { text: "Button", anchor, onClick: { event: "press" } }),
    ...(alias && { Sprite: add("sprite", { texture: { alias }, anchor }) }),
    Scene: () => session.edit({ op: "addScene", id: freeID("scene") }),
  };
  const choose = (act: () => void) => {
    menu.current?.hidePopover();
    act();
  };
  return (
    <>
      <button type="button" popovertarget="add-menu">
        + Add
      </button>
      <div ref={menu} id="add-menu" class="menu" popover="auto">
        {Object.entries(items).map(([name, act]) => (
          <Button key={name} kind="quiet" onClick={() => choose(act)}>
            {name}
          </Button>
        ))}
      </div>
      {picking && <Picker onPick={(id) => place(bench, id)} onClose={() => setPicking(false)} />}
    </>
  );
}
