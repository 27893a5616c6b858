// One component: its look, what a copy can change, its assets and its history.

import { useState } from "preact/hooks";
import { call, get, getAll } from "../api.ts";
import { bytes, count, when, words } from "../ui/format.ts";
import { useLoad } from "../ui/hooks.ts";
import { Ask, Await, Badge, Button, Diagnostics, Dialog, Table } from "../ui/parts.tsx";
import { keyOf, pathOf, type Summary, type Version } from "./model.ts";
import { ViewScript } from "./script.tsx";
import { Thumbnail } from "./thumbnail.tsx";

function Contents({ version: { exposed, assets, warnings } }: { version: Version }) {
  const fields = exposed.map((field) => (
    <tr key={keyOf(field)}>
      <td>{field.label ?? words(field.field)}</td>
      <td class="mono">{keyOf(field)}</td>
      <td class="mono">{JSON.stringify(field.default) ?? "none"}</td>
    </tr>
  ));
  const files = assets.map(({ alias, kind, files }) => (
    <tr key={alias}>
      <td>{alias}</td>
      <td>{words(kind)}</td>
      <td class="mono">{files.join(", ")}</td>
    </tr>
  ));
  return (
    <>
      <h3>What a copy can change</h3>
      {fields.length > 0 && <Table columns={["Label", "Field", "Default"]}>{fields}</Table>}
      {fields.length === 0 && <p class="muted">Only the usual properties: it exposes no fields.</p>}
      <h3>Assets</h3>
      {files.length > 0 ? (
        <Table columns={["Alias", "Kind", "Files"]}>{files}</Table>
      ) : (
        <p class="muted">It has none.</p>
      )}
      <Diagnostics list={warnings} />
    </>
  );
}

function Changes({ of }: { of: Summary }) {
  const load = async () => {
    if (of.version === 1) return ["The first version"];
    const { changes } = await get<{ changes: string[] }>(`${pathOf(of)}/changes`);
    return changes.length > 0 ? changes : ["The same objects, exposed fields and files"];
  };
  return (
    <Await loaded={useLoad(load, [])}>
      {(lines) => (
        <ul class="changes">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
    </Await>
  );
}

function History({ versions, shown, onPick }: { versions: Summary[]; shown: Summary; onPick(one: Summary): void }) {
  return (
    <ol class="history">
      {versions.map((one) => (
        <li key={one.version}>
          <Button kind="quiet" pressed={one === shown} onClick={() => onPick(one)}>
            <b>v{one.version}</b> <span class="muted">{`${one.createdBy} · ${when(one.createdAt)}`}</span>
          </Button>
          {one === shown && <Changes of={one} />}
        </li>
      ))}
    </ol>
  );
}

function Users({ id }: { id: string }) {
  type Use = { id: string; name: string; hasCopies: boolean; live: boolean };
  const uses = useLoad(() => get<{ projects: Use[] | null }>(`components/${id}/projects`), []).value?.projects;
  if (!uses?.length) return null;
  return (
    <div class="notice warn">
      <p>It can't be deleted while these projects use it:</p>
      <ul class="changes">
        {uses.map(({ id, name, hasCopies, live }) => (
          <li key={id}>
            <a href={`#/projects/${id}`}>{name}</a> {hasCopies && <Badge>has copies</Badge>}{" "}
            {live && <Badge>live with it</Badge>}
          </li>
        ))}
      </ul>
      <p>Remove or detach the copies and publish again, or unpublish. Then delete.</p>
    </div>
  );
}

function Details({ versions, remove }: { versions: Summary[]; remove(): Promise<void> }) {
  const [shown, setShown] = useState(versions[0] as Summary);
  const version = useLoad(() => get<Version>(pathOf(shown)), [shown]);
  const script = async () => (await get<{ javaScript: string }>(`${pathOf(shown)}/script`)).javaScript;
  return (
    <div class="columns">
      <div class="stack">
        <Thumbnail of={shown} width={720} />
        <p class="muted">This is how a copy looks by default. Scripts don't run here; they run in your games.</p>
        <Await loaded={version}>{(loaded) => <Contents version={loaded} />}</Await>
      </div>
      <div class="stack">
        <div class="row">
          <Badge tone="accent">Component · v{shown.version}</Badge>
          {shown.hasScript && <Badge tone="script">Script</Badge>}
          <span class="muted">{bytes(shown.sizeBytes)}</span>
        </div>
        <h3>Versions</h3>
        <History versions={versions} shown={shown} onPick={setShown} />
        <div class="row">
          {shown.hasScript && <ViewScript name={shown.name} load={script} />}
          <Ask opener="Delete component…" title={`Delete ${shown.name}?`} verb="Delete" danger action={remove}>
            <p>
              This deletes {count(versions.length, "version")} with all of the component's assets and files, and frees
              the storage they used. It cannot be undone.
            </p>
            <Users id={shown.componentId} />
            <p class="muted">Stage builds keep playing, because builds hold their own copies of the files.</p>
          </Ask>
        </div>
      </div>
    </div>
  );
}

export function Preview({ id, onClose, onDeleted }: { id: string; onClose(): void; onDeleted(): void }) {
  const versions = useLoad(() => getAll<Summary>(`components/${id}/versions`, "versions"), []);
  const remove = () => call("DELETE", `components/${id}`).then(onDeleted).then(onClose);
  return (
    <Dialog wide title={versions.value?.[0]?.name ?? "Component"} onClose={onClose}>
      <Await loaded={versions}>{(list) => <Details versions={list} remove={remove} />}</Await>
    </Dialog>
  );
}
