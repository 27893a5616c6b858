import { keyOf, type Version } from "./model.ts";

type Entries = [name: string, content: unknown][];

function compare(before: Entries, after: Entries, [added, changed, removed]: string[]): string[] {
  const [old, now] = [new Map(before), new Map(after)];
  const differs = (name: string) => JSON.stringify(old.get(name)) !== JSON.stringify(now.get(name));
  return [
    ...[...now.keys()].filter(differs).map((name) => `${old.has(name) ? changed : added} ${name}`),
    ...[...old.keys()].filter((name) => !now.has(name)).map((name) => `${removed} ${name}`),
  ];
}

/** Words what one version changed from the one before. */
export function changes(before: Version, after: Version): string[] {
  const fields = ({ exposed }: Version): Entries => exposed.map((field) => [keyOf(field), field]);
  const files = (version: Version): Entries =>
    version.files.filter((file) => file.fileName !== "component.json").map((file) => [file.fileName, file.sha256]);
  const objects = (version: Version): Entries => [["the objects", version.package.root]];
  const found = [
    ...compare(objects(before), objects(after), ["Added", "Changed", "Removed"]),
    ...compare(fields(before), fields(after), ["Now exposes", "Changed the exposed field", "No longer exposes"]),
    ...compare(files(before), files(after), ["Added", "Changed", "Removed"]),
  ];
  return found.length > 0 ? found : ["The same objects, exposed fields and files"];
}
