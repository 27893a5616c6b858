// What the properties show for a copy: its component, its updates and its exposed fields.

import { useState } from "preact/hooks";
import { componentOf, type GameObject, objectsOf } from "../../render/data.ts";
import { call, get } from "../api.ts";
import { keyOf, pathOf, type Version } from "../library/model.ts";
import { ViewScript } from "../library/script.tsx";
import { count, words } from "../ui/format.ts";
import { useLoad } from "../ui/hooks.ts";
import { Ask, Await, Badge, Button, Dialog, Form, Table } from "../ui/parts.tsx";
import { type Control, type Forms, Property } from "./controls.tsx";
import { type Operation, type Outcome, type Pinned, valueAt, withValue } from "./model.ts";
import type { Session } from "./session.ts";

export function pinnedOf(session: Session, { component, version }: GameObject): Pinned | undefined {
  return session.project.components.find((pinned) => pinned.name === component && pinned.version === version);
}

function Dropped({ outcome: { ids, dropped } }: { outcome: Outcome }) {
  return (
    <>
      <p>This moves {count(ids?.length ?? 0, "copy", "copies")}. Undo goes back to the old version.</p>
      {dropped?.length ? (
        <>
          <p class="notice warn">{count(dropped.length, "value")} will be dropped. Each copy keeps its others.</p>
          <Table columns={["Copy", "Field", "Value", "Why"]}>
            {dropped.map(({ id, key, value, reason }) => (
              <tr key={`${id}.${key}`}>
                <td>{id}</td>
                <td class="mono">{key}</td>
                <td class="mono">{JSON.stringify(value)}</td>
                <td class="muted">{reason}</td>
              </tr>
            ))}
          </Table>
        </>
      ) : (
        <p class="notice good">Every copy keeps all of its values.</p>
      )}
    </>
  );
}

function Update({ session, pinned, onClose }: { session: Session; pinned: Pinned; onClose(): void }) {
  const update: Operation = { op: "update", componentId: pinned.componentId, version: pinned.newest };
  const preview = async () =>
    call<Outcome>("POST", `${session.path}/preview`, { revision: await session.saved(), operations: [update] });
  const confirm = async () => {
    session.edit(update);
    onClose();
  };
  return (
    <Dialog title={`Update ${pinned.name} to v${pinned.newest}?`} onClose={onClose}>
      <Await loaded={useLoad(preview, [session.index, pinned.newest])}>
        {(outcome) => (
          <Form verb="Update" action={confirm} onCancel={onClose}>
            <Dropped outcome={outcome} />
          </Form>
        )}
      </Await>
    </Dialog>
  );
}

interface Props {
  session: Session;
  copy: GameObject;
  pinned: Pinned;
}

export function CopyHeader({ session, copy: { id }, pinned }: Props) {
  const { name, version, newest, hasScript } = pinned;
  const [updating, setUpdating] = useState(false);
  const script = async () => (await get<{ javaScript: string }>(`${pathOf(pinned)}/script`)).javaScript;
  const detach = async () => session.edit({ op: "detach", id });
  return (
    <div class="stack section">
      <div class="row">
        <b class="grow clip">{name}</b>
        <Badge tone="accent">Component · v{version}</Badge>
      </div>
      {newest > version && (
        <div class="notice good">
          <p>{`Update available (v${version} → v${newest})`}</p>
          <Button kind="primary" onClick={() => setUpdating(true)}>{`Update every copy to v${newest}`}</Button>
        </div>
      )}
      {updating && <Update session={session} pinned={pinned} onClose={() => setUpdating(false)} />}
      <div class="row">
        {hasScript && <ViewScript name={name} load={script} />}
        <Ask opener="Detach…" title={`Detach ${id}?`} verb="Detach" action={detach}>
          <p>
            It becomes a plain group of ordinary objects, with this copy's values, and no longer follows updates to{" "}
            {name}. Undo brings the copy back.
          </p>
          {hasScript && <p class="notice warn">Its script will no longer run.</p>}
        </Ask>
      </div>
    </div>
  );
}

/** A version never changes, so its labels are asked for once. */
const versions = new Map<string, Version>();

async function versionAt(path: string): Promise<Version> {
  const version = versions.get(path) ?? (await get<Version>(path));
  versions.set(path, version);
  return version;
}

export function ExposedFields({ session, copy, pinned, forms }: Props & { forms: Forms }) {
  const { root, assets, exposed } = componentOf(session.game, copy);
  const path = pathOf(pinned);
  useLoad(() => versionAt(path), [path]);
  const objects = objectsOf(root);
  const field = (key: string) => {
    const [objectId, ...steps] = key.split(".");
    const object = objects.find(({ id }) => id === objectId);
    const top: Control = { name: "", kind: "group", fields: forms[object?.type ?? ""] };
    const control = steps.reduce((group, step) => group.fields?.find(({ name }) => name === step) ?? group, top);
    const label = versions.get(path)?.exposed.find((one) => keyOf(one) === key)?.label;
    const own = Object.hasOwn(copy.overrides ?? {}, key);
    const value = own ? copy.overrides?.[key] : valueAt(object, steps);
    const onChange = (within: string[], part: unknown, raw?: boolean) =>
      session[raw ? "submit" : "edit"]({ op: "override", id: copy.id, key, value: withValue(value, within, part) });
    const shown = label || `${words(objectId ?? "")} ${words(control.name).toLowerCase()}`;
    const action = own && (
      <Button kind="quiet" label={`Reset ${shown}`} onClick={() => onChange([], undefined)}>
        <span class="link">Reset</span>
      </Button>
    );
    return <Property key={key} {...{ control, value, assets, onChange, action }} label={shown} />;
  };
  return (
    <fieldset>
      <legend>Exposed fields</legend>
      {exposed.length > 0 ? exposed.map(field) : <p class="muted">This component exposes no fields.</p>}
    </fieldset>
  );
}
