import { call, getAll } from "../api.ts";
import type { ProjectSummary } from "../editor/model.ts";
import { when } from "../ui/format.ts";
import { go, useLoad } from "../ui/hooks.ts";
import { Ask, Await, Badge, Empty, Field, Page, Table } from "../ui/parts.tsx";

export function Projects() {
  const projects = useLoad(() => getAll<ProjectSummary>("projects", "projects"), []);
  const make = async (fields: object) => go(`projects/${(await call<ProjectSummary>("POST", "projects", fields)).id}`);
  const remove = (id: string) => call("DELETE", `projects/${id}`).then(projects.reload);
  const row = ({ id, name, updatedBy, updatedAt, liveBuildId }: ProjectSummary) => (
    <tr key={id}>
      <td>
        <a href={`#/projects/${id}`}>{name}</a>
      </td>
      <td>{liveBuildId ? <Badge tone="good">Live</Badge> : <Badge>Not published</Badge>}</td>
      <td class="muted">{`${updatedBy} · ${when(updatedAt)}`}</td>
      <td class="actions">
        <Ask opener="Delete…" title={`Delete ${name}?`} verb="Delete" danger action={() => remove(id)}>
          <p>The game, its history and all its builds go, the live one too. This cannot be undone.</p>
        </Ask>
      </td>
    </tr>
  );
  const create = (
    <Ask opener="New project" kind="primary" title="New project" verb="Create" action={make}>
      <Field label="Name" name="name" autofocus />
    </Ask>
  );
  return (
    <Page title="Projects" actions={create}>
      <Await loaded={projects}>
        {(list) =>
          list.length > 0 ? (
            <Table columns={["Name", "Status", "Last edited", ""]}>{list.map(row)}</Table>
          ) : (
            <Empty title="No projects yet">A project is a game, made of copies of your library's components.</Empty>
          )
        }
      </Await>
    </Page>
  );
}
