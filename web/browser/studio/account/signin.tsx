// The ways in: a password, a set-up link or an invitation.

import type { ComponentChildren } from "preact";
import { call } from "../api.ts";
import { Field, Form } from "../ui/parts.tsx";

export interface User {
  id: string;
  name: string;
  owner: boolean;
}

interface Props {
  onUser(user: User): void;
}

export function Gate({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="gate stack">
      <img src="/studio/icon.svg" alt="Tenon" width={36} height={36} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function SignIn({ onUser }: Props) {
  return (
    <Form verb="Sign in" action={(fields) => call<User>("POST", "session", fields).then(onUser)}>
      <Field label="Name" name="name" autocomplete="username" autofocus />
      <Field label="Password" name="password" autocomplete="current-password" secret />
      <p class="muted">No account? Ask your team's owner for a link. A new server prints one when it starts.</p>
    </Form>
  );
}

export function Join({ onUser }: Props) {
  const join = async (fields: Record<string, string>) => {
    const code = new URLSearchParams(location.search).get("code") ?? "";
    const user = await call<User>("POST", "users", { ...fields, code });
    history.replaceState(null, "", "/");
    onUser(user);
  };
  return (
    <Form verb="Make the account" action={join}>
      <Field label="Name" name="name" autocomplete="username" autofocus />
      <Field label="Password, of at least 8 characters" name="password" autocomplete="new-password" secret />
    </Form>
  );
}
