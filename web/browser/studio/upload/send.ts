// The requests of an upload.

import { call, type Diagnostic, get, lostConnection, Problem, refusalOf } from "../api.ts";
import type { Summary } from "../library/model.ts";

export const manifestName = "component.json";

/** By name. */
export type Chosen = ReadonlyMap<string, File>;

export interface Outline {
  name: string;
  assets: { alias: string; kind: string; files: string[]; missing: string[] }[];
  script?: string;
  send: string[];
  unlisted: string[];
  diagnostics: Diagnostic[];
  /** The component that has this name already. */
  known?: Summary;
  /** What this changes from its newest version, and for which copies. */
  changes?: Diagnostic[];
}

export interface Finalized {
  name: string;
  version: number;
  componentId: string;
  warnings: Diagnostic[] | null;
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size === 0 ? "" : (String(reader.result).split(",").pop() ?? ""));
    reader.onerror = () => reject(unreadable(file));
    reader.readAsDataURL(file);
  });
}

const unreadable = (file: File) => new Problem(400, `The file ${file.name} has changed or moved. Add it again.`);

async function textOf(file: File): Promise<string> {
  const content = new Uint8Array(await file.arrayBuffer().catch(() => Promise.reject<ArrayBuffer>(unreadable(file))));
  const encoding = content[0] === 0xff ? "utf-16le" : content[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(content);
  } catch {
    throw new Problem(400, `The file ${file.name} is not UTF-8 text. Save it as UTF-8, and add it again.`);
  }
}

export async function outlineOf(chosen: Chosen): Promise<Outline | null> {
  if (!chosen.has(manifestName)) return null;
  const files = [...chosen.values()].map(async (file) => ({
    fileName: file.name,
    sizeBytes: file.size,
    content: file.name === manifestName ? await base64(file) : undefined,
  }));
  const picked = { files: await Promise.all(files) };
  const outline = await call<Outline>("POST", "studio/outline", picked);
  if (!outline.name) return outline;
  const path = `components?name=${encodeURIComponent(outline.name)}`;
  // If the name cannot be looked up, the upload will say what is wrong with it.
  const same = await get<{ components: Summary[] | null }>(path).catch(() => undefined);
  const known = same?.components?.[0];
  if (!known || !isSound(outline)) return { ...outline, known };
  const diff = await call<{ changes: Diagnostic[] | null }>("POST", `components/${known.componentId}/changes`, picked);
  return { ...outline, known, changes: diff.changes ?? [] };
}

/** Whether nothing that names alone can show stands in the way of an upload. */
export const isSound = ({ assets, diagnostics }: Outline): boolean =>
  assets.every(({ missing }) => missing.length === 0) && diagnostics.every(({ severity }) => severity !== "error");

/** fetch cannot tell how much it has sent. */
function put(url: string, file: File, onProgress: (sent: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const { pathname, search } = new URL(url);
    request.open("PUT", pathname + search);
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onload = () => (request.status < 300 ? resolve() : reject(refusalOf(request.status, request.responseText)));
    request.onerror = () => reject(lostConnection());
    request.send(file);
  });
}

/** Progress goes from 0 to 1, which it is while the server checks. */
export async function send(chosen: Chosen, outline: Outline, onProgress: (part: number) => void): Promise<Finalized> {
  const named = (name: string) => chosen.get(name) as File;
  const files = outline.send.map(named);
  const begun = await call<{ versionId: string; files: { uploadUrl: string }[] }>("POST", "components/uploads", {
    package: await textOf(named(manifestName)),
    files: files.map((file) => ({ fileName: file.name, contentType: file.type, sizeBytes: file.size })),
    script: outline.script ? { fileName: outline.script, source: await textOf(named(outline.script)) } : undefined,
  });
  const path = `components/uploads/${begun.versionId}`;
  const total = files.reduce((sum, file) => sum + file.size, 1);
  let done = 0;
  try {
    for (const [i, file] of files.entries()) {
      await put(begun.files[i]?.uploadUrl ?? "", file, (sent) => onProgress((done + sent) / total));
      done += file.size;
    }
  } catch (error) {
    call("DELETE", path).catch(() => {}); // Otherwise it expires.
    throw error;
  }
  onProgress(1);
  return call<Finalized>("POST", `${path}/finalize`);
}
