// Upload component: choosing a package's files, seeing how they match, and sending them.

import { useState } from "preact/hooks";
import { words } from "../ui/format.ts";
import { go, useAction, useLoad, useWindowEvent } from "../ui/hooks.ts";
import { Await, Badge, Button, Diagnostics, Failure, Page, Table } from "../ui/parts.tsx";
import { type Chosen, type Finalized, isSound, manifestName, type Outline, outlineOf, send } from "./send.ts";
import { unpack } from "./unpack.ts";

function DropZone({ onFiles }: { onFiles(files: File[], hasFolder?: boolean): void }) {
  const [over, setOver] = useState(false);
  // The whole window takes a drop, since a near miss would have the browser open the file instead.
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent<DragEvent>("drop", (event) => {
    event.preventDefault();
    setOver(false);
    const { files = [], items = [] } = event.dataTransfer ?? {};
    onFiles(
      [...files],
      [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
    );
  });
  const browse = (input: HTMLInputElement) => {
    onFiles([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <label class={`drop ${over ? "over" : ""}`}>
      <input type="file" multiple onChange={(event) => browse(event.currentTarget)} />
      <strong>
        Drop the package here, or <span class="link">browse</span>
      </strong>
      <span class="muted">
        One .zip, or component.json with its assets' files and script, in as many goes as you like.
      </span>
    </label>
  );
}

function Match({ outline }: { outline: Outline }) {
  const { name, known, changes = [], assets, script, unlisted, diagnostics } = outline;
  const rows = assets.map(({ alias, kind, files, missing }) => (
    <tr key={alias}>
      <td>{alias}</td>
      <td class="muted">{words(kind)}</td>
      <td class="chips">
        {files.map((file) => (
          <Badge key={file} tone={missing.includes(file) ? "bad" : "good"}>
            {missing.includes(file) ? `✕ ${file} is missing` : `✓ ${file}`}
          </Badge>
        ))}
      </td>
    </tr>
  ));
  return (
    <section class="stack">
      {name && <h2>{name}</h2>}
      {known && (
        <p class="notice">{`You already have ${name}, so this upload becomes its next version, v${known.version + 1}.`}</p>
      )}
      {changes.length > 0 && (
        <div class="notice warn">
          <p>Copies stay on their version until you update them. Then this is what changes:</p>
          <Diagnostics list={changes} />
        </div>
      )}
      {rows.length > 0 && <Table columns={["Asset", "Kind", "Files"]}>{rows}</Table>}
      {name && <p>{script ? `Script: ${script}` : "No script."}</p>}
      {unlisted.length > 0 && (
        <p class="notice warn">{`component.json doesn't list these, so they are left out: ${unlisted.join(", ")}`}</p>
      )}
      <Diagnostics list={diagnostics} />
    </section>
  );
}

function Files({ chosen, onChange }: { chosen: Chosen; onChange(chosen: Chosen): void }) {
  const without = (name: string) => new Map([...chosen].filter(([other]) => other !== name));
  return (
    <div class="chips">
      {[...chosen.keys()].map((name) => (
        <Button key={name} label={`Remove ${name}`} onClick={() => onChange(without(name))}>
          {name} ✕
        </Button>
      ))}
    </div>
  );
}

function Chooser({ onDone }: { onDone(result: Finalized): void }) {
  const [chosen, setChosen] = useState<Chosen>(new Map());
  const [rights, setRights] = useState(false);
  const [progress, setProgress] = useState<number>();
  const outline = useLoad(() => outlineOf(chosen), [chosen]);
  const { busy, problem, run } = useAction();
  const add = async (files: File[], hasFolder?: boolean) => {
    if (hasFolder) throw new Error("That is a folder. Drop the files in it, or a .zip of it.");
    if (files.some(({ name }) => /\.(7z|rar)$/i.test(name))) throw new Error("Of archives, only a .zip can be read.");
    const zip = files.length === 1 && files.find(({ name }) => /\.zip$/i.test(name));
    const added = (zip ? await unpack(zip) : files).map((file) => [file.name, file] as const);
    setChosen((earlier) => new Map([...(zip ? [] : earlier), ...added]));
  };
  const plan = outline.stale ? null : outline.value;
  const sound = plan && isSound(plan);
  const upload = async () => {
    setProgress(0);
    if (plan) onDone(await send(chosen, plan, setProgress).finally(() => setProgress(undefined)));
  };
  const wanted = chosen.size > 0 && <p class="notice warn">Add {manifestName}, which says what the files are for.</p>;
  return (
    <>
      <DropZone onFiles={(...dropped) => busy || run(() => add(...dropped))} />
      <Files chosen={chosen} onChange={setChosen} />
      <Await loaded={outline}>{(found) => (found ? <Match outline={found} /> : wanted)}</Await>
      <Failure problem={problem} />
      {busy && (
        <label class="field" aria-live="polite">
          {progress === undefined ? "Unpacking…" : progress < 1 ? "Uploading…" : "Checking…"}
          <progress value={progress} />
        </label>
      )}
      <div class="row">
        <label class="row grow">
          <input type="checkbox" checked={rights} onChange={(event) => setRights(event.currentTarget.checked)} />I have
          the right to use these files in my games
        </label>
        <Button kind="primary" disabled={!sound || !rights || busy} onClick={() => run(upload)}>
          {outline.value?.known ? "Upload new version" : "Add to library"}
        </Button>
      </div>
    </>
  );
}

export function Upload() {
  const [result, setResult] = useState<Finalized>();
  return (
    <Page title="Upload component" actions={<a href="#/library">Back to the library</a>}>
      {result ? (
        <div class="notice good" role="status">
          <h2>{`${result.name} v${result.version} is in your library`}</h2>
          <Diagnostics list={result.warnings ?? []} />
          <div class="row">
            <Button kind="primary" onClick={() => go(`library/${result.componentId}`)}>
              Preview it
            </Button>
            <Button onClick={() => setResult(undefined)}>Upload another</Button>
          </div>
        </div>
      ) : (
        <Chooser onDone={setResult} />
      )}
    </Page>
  );
}
