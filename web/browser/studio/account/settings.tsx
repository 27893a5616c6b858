// Your tokens and password, and your team.

import { useState } from "preact/hooks";
import { call, get } from "../api.ts";
import { when } from "../ui/format.ts";
import { useAction, useLoad } from "../ui/hooks.ts";
import { Ask, Await, Badge, Button, Copyable, Empty, Failure, Field, Page, Table } from "../ui/parts.tsx";
import type { User } from "./signin.tsx";

interface Token {
  id: string;
  label: string;
  createdAt: string;
  token?: string;
}

export function Tokens() {
  const tokens = useLoad(async () => (await get<{ tokens: Token[] | null }>("tokens")).tokens ?? [], []);
  const [made, setMade] = useState<Token>();
  const make = (fields: object) => call<Token>("POST", "tokens", fields).then(setMade).then(tokens.reload);
  const row = ({ id, label, createdAt }: Token) => (
    <tr key={id}>
      <td>{label}</td>
      <td class="muted">{when(createdAt)}</td>
      <td class="actions">
        <Ask opener="Revoke…" title={`Revoke ${label}?`} verb="Revoke" danger action={() => revoke(id)}>
          <p>Whatever uses this token will be refused from now on.</p>
        </Ask>
      </td>
    </tr>
  );
  const revoke = async (id: string) => {
    await call("DELETE", `tokens/${id}`);
    if (id === made?.id) setMade(undefined);
    tokens.reload();
  };
  const create = (
    <Ask opener="New token" kind="primary" title="New API token" verb="Make the token" action={make}>
      <Field label="What it is for" name="label" autofocus />
    </Ask>
  );
  return (
    <Page title="API tokens" actions={create}>
      {made?.token && (
        <div class="notice good" role="status">
          <p>Copy this token now. It will not be shown again.</p>
          <Copyable label="The new token" text={made.token} />
        </div>
      )}
      <Await loaded={tokens}>
        {(list) =>
          list.length > 0 ? (
            <Table columns={["Label", "Made", ""]}>{list.map(row)}</Table>
          ) : (
            <Empty title="No tokens yet">A token lets the command line, or a build server, publish as you.</Empty>
          )
        }
      </Await>
    </Page>
  );
}

function Password() {
  return (
    <Ask opener="Change password…" title="Change password" verb="Change" action={(f) => call("PUT", "password", f)}>
      <Field label="Current password, if you have one" name="currentPassword" secret optional autofocus />
      <Field label="New password" name="password" autocomplete="new-password" secret />
      <p class="muted">This signs you out everywhere else.</p>
    </Ask>
  );
}

export function Team({ user }: { user: User }) {
  const team = useLoad(() => get<{ members: User[] }>("team/members"), []);
  const [link, setLink] = useState("");
  const { problem, run } = useAction();
  const invite = () => run(async () => setLink((await call<{ url: string }>("POST", "team/invitations")).url));
  const remove = (id: string) => call("DELETE", `team/members/${id}`).then(team.reload);
  const row = ({ id, name, owner }: User) => (
    <tr key={id}>
      <td>
        {name} {id === user.id && <Badge>You</Badge>}
      </td>
      <td class="muted">{owner ? "Owner" : "Member"}</td>
      <td class="actions">
        {id === user.id && <Password />}
        {user.owner && !owner && (
          <Ask opener="Remove…" title={`Remove ${name}?`} verb="Remove" danger action={() => remove(id)}>
            <p>Their account and tokens are deleted. What they uploaded stays with the team.</p>
          </Ask>
        )}
      </td>
    </tr>
  );
  const actions = user.owner && (
    <Button kind="primary" onClick={invite}>
      Invite someone
    </Button>
  );
  return (
    <Page title="Team" actions={actions}>
      <Failure problem={problem} />
      {link && (
        <div class="notice good" role="status">
          <p>Send this link to one person. It works once, within 7 days.</p>
          <Copyable label="The invitation" text={link} />
        </div>
      )}
      <Await loaded={team}>{({ members }) => <Table columns={["Name", "Role", ""]}>{members.map(row)}</Table>}</Await>
    </Page>
  );
}
