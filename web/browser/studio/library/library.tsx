// The Asset library: a card for each component.

import { useState } from "preact/hooks";
import { get, getAll } from "../api.ts";
import { bytes } from "../ui/format.ts";
import { go, useLoad, useReturn } from "../ui/hooks.ts";
import { Await, Badge, Button, Empty, Page } from "../ui/parts.tsx";
import type { Summary } from "./model.ts";
import { Preview } from "./preview.tsx";
import { Thumbnail } from "./thumbnail.tsx";

/** Loads the newest versions, and again whenever the user comes back to the tab. */
export function useComponents() {
  const components = useLoad(() => getAll<Summary>("components", "components"), []);
  useReturn(components.reload);
  return components;
}

export function matching(components: Summary[], search: string): Summary[] {
  const wanted = search.trim().normalize().toLowerCase();
  return components.filter(({ name }) => name.toLowerCase().includes(wanted));
}

export function Search({ onSearch }: { onSearch(text: string): void }) {
  const label = "Search components";
  return (
    <input type="search" aria-label={label} placeholder={label} onInput={(e) => onSearch(e.currentTarget.value)} />
  );
}

function Card({ component }: { component: Summary }) {
  const { componentId, name, version, hasScript } = component;
  return (
    <li>
      <a class="card" href={`#/library/${componentId}`}>
        <Thumbnail of={component} />
        <span class="row">
          <b class="grow clip">{name}</b>
          <span class="link">Preview</span>
        </span>
        <span class="row">
          <Badge tone="accent">Component · v{version}</Badge>
          {hasScript && <Badge tone="script">Script</Badge>}
        </span>
      </a>
    </li>
  );
}

function Cards({ all, search }: { all: Summary[]; search: string }) {
  const shown = matching(all, search);
  if (all.length === 0) {
    return (
      <Empty title="No components yet">
        <p>A component is a group of objects with its assets and script. Upload it once, and use it in any game.</p>
        <a href="#/upload">Upload component</a>
      </Empty>
    );
  }
  if (shown.length === 0) return <Empty title={`No component's name has “${search}” in it`} />;
  return (
    <ul class="cards">
      {shown.map((component) => (
        <Card key={component.componentId} component={component} />
      ))}
    </ul>
  );
}

export function Library({ open }: { open: string }) {
  const components = useComponents();
  const storage = useLoad(() => get<{ usedBytes: number; quotaBytes: number }>("storage"), [components.value]).value;
  const [search, setSearch] = useState("");
  const actions = (
    <>
      <Search onSearch={setSearch} />
      <Button kind="primary" onClick={() => go("upload")}>
        Upload asset
      </Button>
    </>
  );
  return (
    <Page title="Asset library" actions={actions}>
      <div class="tabs">
        <h2>Components</h2>
        {storage && <span class="muted">{`${bytes(storage.usedBytes)} of ${bytes(storage.quotaBytes)} used`}</span>}
      </div>
      <Await loaded={components}>{(all) => <Cards all={all} search={search} />}</Await>
      {open && <Preview key={open} id={open} onClose={() => go("library")} onDeleted={components.reload} />}
    </Page>
  );
}
