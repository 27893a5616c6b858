// The studio's shell: who is signed in, and which screen the address names.

import { render } from "preact";
import { useState } from "preact/hooks";
import { Team, Tokens } from "./account/settings.tsx";
import { Gate, Join, SignIn, type User } from "./account/signin.tsx";
import { call, get, Problem } from "./api.ts";
import { EditorScreen } from "./editor/editor.tsx";
import { Library } from "./library/library.tsx";
import { Projects } from "./projects/projects.tsx";
import { useAction, useLoad, useWindowEvent } from "./ui/hooks.ts";
import { Await, Button, Dialog, Failure } from "./ui/parts.tsx";
import { Upload } from "./upload/upload.tsx";

const sections = { projects: "Projects", library: "Asset library", team: "Team", tokens: "API tokens" };

/** A link from `tenon serve --demo` has its code in the fragment, which no log sees. */
async function whoIsHere(): Promise<User | null> {
  const code = /^#code=(\w+)$/.exec(location.hash)?.[1];
  try {
    if (!code) return await get<User>("session");
    history.replaceState(null, "", "/");
    return await call<User>("POST", "studio/session", { code });
  } catch (error) {
    if (error instanceof Problem && [401, 404, 405].includes(error.status)) return code ? whoIsHere() : null;
    throw error;
  }
}

function Screens({ user }: { user: User }) {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent("hashchange", () => setHash(location.hash));
  const { problem, run } = useAction();
  const [, screen = "", id = ""] = hash.split("/").map(encodeURIComponent);
  if (screen === "projects" && id) return <EditorScreen key={id} id={id} />;
  const section = screen === "upload" ? "library" : Object.hasOwn(sections, screen) ? screen : "projects";
  return (
    <div class="shell">
      <header class="bar">
        <img src="/studio/icon.svg" alt="" width={20} height={20} />
        <b>Tenon</b>
        <nav class="grow">
          {Object.entries(sections).map(([route, name]) => (
            <a key={route} href={`#/${route}`} aria-current={route === section ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span class="muted">{user.name}</span>
        <Button kind="quiet" onClick={() => run(() => call("DELETE", "session").then(() => location.reload()))}>
          Sign out
        </Button>
      </header>
      <Failure problem={problem} />
      {section === "projects" && <Projects />}
      {screen === "library" && <Library open={id} />}
      {screen === "upload" && <Upload />}
      {screen === "team" && <Team user={user} />}
      {screen === "tokens" && <Tokens />}
    </div>
  );
}

function Studio({ first }: { first: User | null }) {
  const [user, setUser] = useState(first);
  const [expired, setExpired] = useState(false);
  useWindowEvent("signedout", () => setExpired(true));
  const enter = (next: User) => {
    setUser({ ...next });
    setExpired(false);
  };
  const joining = location.pathname === "/join";
  if (joining || !user) {
    return (
      <Gate title={joining ? "Make your account" : "Sign in to Tenon"}>
        {joining ? <Join onUser={enter} /> : <SignIn onUser={enter} />}
      </Gate>
    );
  }
  // The screen stays under the dialog, so that nothing unsaved is lost.
  return (
    <>
      <Screens key={user.id} user={user} />
      {expired && (
        <Dialog title="Your session has ended" onClose={() => setExpired(false)}>
          <SignIn onUser={enter} />
        </Dialog>
      )}
    </>
  );
}

function Start() {
  return <Await loaded={useLoad(whoIsHere, [])}>{(user) => <Studio first={user} />}</Await>;
}

render(<Start />, document.body);
