// A project's stage builds, its live game, and the errors that players' scripts have met.

import { call, get } from "../api.ts";
import type { Session } from "../editor/session.ts";
import { bytes, count, when } from "../ui/format.ts";
import { useAction, useLoad, useReturn } from "../ui/hooks.ts";
import { Ask, Await, Badge, Button, Copyable, Failure, Table } from "../ui/parts.tsx";

interface Build {
  id: string;
  number: number;
  revision: number;
  url: string;
  live: boolean;
  sizeBytes: number;
  createdBy: string;
  createdAt: string;
}

interface Listing {
  builds: Build[];
  liveUrl?: string;
  canRollBack: boolean;
}

interface Counted {
  component: string;
  version: number;
  file: string;
  line: number;
  column: number;
  message: string;
  live: boolean;
  count: number;
  lastAt: string;
}

/** Makes a request about the project, and then loads the list again. */
type Act = (method: string, route: string, body?: object) => Promise<void>;

const absolute = (url: string) => new URL(url, location.origin).href;

function Live({ listing: { builds, liveUrl, canRollBack }, act }: { listing: Listing; act: Act }) {
  const live = builds.find((build) => build.live);
  if (!live || !liveUrl)
    return <p class="notice muted">Not published. Publish a build to give the game its live link.</p>;
  return (
    <div class="notice good">
      <div class="row">
        <b class="grow">Build {live.number} is live</b>
        <a href={liveUrl} target="_blank" rel="noreferrer">
          Open the live game
        </a>
        {canRollBack && (
          <Ask opener="Roll back…" title="Roll back?" verb="Roll back" action={() => act("POST", "rollback")}>
            <p>Players get the build that was live before this one.</p>
          </Ask>
        )}
        <Ask opener="Unpublish…" title="Unpublish?" verb="Unpublish" danger action={() => act("DELETE", "live")}>
          <p>The live link stops working until you publish again. Stage links keep playing.</p>
        </Ask>
      </div>
      <Copyable label="The live link" text={absolute(liveUrl)} />
    </div>
  );
}

function BuildRow({ build, act }: { build: Build; act: Act }) {
  const { id, number, revision, url, live, sizeBytes, createdBy, createdAt } = build;
  const [publish, remove] = [() => act("PUT", "live", { buildId: id }), () => act("DELETE", `builds/${id}`)];
  return (
    <tr>
      <td>
        Build {number} {live && <Badge tone="good">Live</Badge>}
      </td>
      <td class="muted">{`Revision ${revision} · ${bytes(sizeBytes)} · ${createdBy} · ${when(createdAt)}`}</td>
      <td>
        <a href={url} target="_blank" rel="noreferrer">
          Stage link
        </a>
      </td>
      <td class="actions">
        {!live && (
          <>
            <Ask opener="Publish…" title={`Publish build ${number}?`} verb="Publish" action={publish}>
              <p>It becomes the live game, which anyone with the link can play.</p>
            </Ask>
            <Ask opener="Delete…" title={`Delete build ${number}?`} verb="Delete" danger action={remove}>
              <p>Its stage link stops working.</p>
            </Ask>
          </>
        )}
      </td>
    </tr>
  );
}

function Errors({ path }: { path: string }) {
  const errors = useLoad(async () => (await get<{ errors: Counted[] | null }>(`${path}/errors`)).errors ?? [], []);
  useReturn(errors.reload);
  const total = errors.value?.reduce((sum, error) => sum + error.count, 0) ?? 0;
  const clear = () => call("DELETE", `${path}/errors`).then(errors.reload);
  const row = (error: Counted, i: number) => (
    <tr key={i}>
      <td>{error.count.toLocaleString()}</td>
      <td>{error.live ? "Live" : "Stage"}</td>
      <td>{`${error.component} v${error.version}`}</td>
      <td class="mono">{`${error.file}:${error.line}:${error.column} ${error.message}`}</td>
      <td class="muted">{when(error.lastAt)}</td>
    </tr>
  );
  return (
    <>
      <div class="row">
        <h2 class="grow">Script errors {total > 0 && <Badge tone="bad">{count(total, "error")}</Badge>}</h2>
        {total > 0 && (
          <Ask opener="Clear…" title="Clear the error counts?" verb="Clear" danger action={clear}>
            <p>Counting starts again from nothing.</p>
          </Ask>
        )}
      </div>
      <Await loaded={errors}>
        {(list) =>
          list.length > 0 ? (
            <Table columns={["Count", "Where", "Component", "Error", "Last seen"]}>{list.map(row)}</Table>
          ) : (
            <p class="notice muted">No player has met a script error.</p>
          )
        }
      </Await>
    </>
  );
}

export function Builds({ session }: { session: Session }) {
  const listing = useLoad(() => get<Listing>(`${session.path}/builds`), []);
  const { busy, problem, run } = useAction();
  const act: Act = (method, route, body) => call(method, `${session.path}/${route}`, body).then(listing.reload);
  const build = () => run(async () => act("POST", "builds", { revision: await session.saved() }));
  const rows = (builds: Build[]) => builds.map((one) => <BuildRow key={one.id} build={one} act={act} />);
  return (
    <main class="page">
      <h2>Live game</h2>
      <Await loaded={listing}>{(loaded) => <Live listing={loaded} act={act} />}</Await>
      <div class="row">
        <h2 class="grow">Stage builds</h2>
        <Button kind="primary" disabled={busy} onClick={build}>
          {busy ? "Building…" : "Build for stage"}
        </Button>
      </div>
      <Failure problem={problem} />
      {listing.value?.builds.length ? (
        <Table columns={["Build", "Made", "Link", ""]}>{rows(listing.value.builds)}</Table>
      ) : (
        <p class="notice muted">A build is the game as it is now, with a link of its own for testing.</p>
      )}
      <Errors path={session.path} />
    </main>
  );
}
