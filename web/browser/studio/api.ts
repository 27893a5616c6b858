// Requests to the server, and its refusals.

export interface Diagnostic {
  severity: "error" | "warning" | "info";
  file: string;
  line: number;
  column: number;
  message: string;
  hint?: string;
  notes?: string[];
}

/** The status of a request that got no answer. */
export const unreachable = 0;

export class Problem extends Error {
  readonly status: number;
  readonly diagnostics: Diagnostic[];

  constructor(status: number, message: string, diagnostics: Diagnostic[] = []) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
    this.diagnostics = diagnostics;
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof Problem ? error : new Problem(400, error instanceof Error ? error.message : String(error));
}

export const lostConnection = () => new Problem(unreachable, "The server cannot be reached. Check your connection.");

/** Reads the body of an error, which a proxy may have written. */
export function refusalOf(status: number, text: string): Problem {
  try {
    const { message, diagnostics } = JSON.parse(text);
    return new Problem(status, message, diagnostics);
  } catch {
    return new Problem(status, `The server answered with the status ${status}.`);
  }
}

export async function call<T = void>(method: string, path: string, body?: unknown): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  const [response, text] = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) })
    .then(async (answer) => [answer, await answer.text()] as const)
    .catch(() => Promise.reject(lostConnection()));
  if (response.status === 401 && path !== "session") dispatchEvent(new Event("signedout"));
  if (!response.ok) throw refusalOf(response.status, text);
  return text ? JSON.parse(text) : (undefined as T);
}

export const get = <T>(path: string) => call<T>("GET", path);

/** Gathers every page of a list. */
export async function getAll<T>(path: string, list: string): Promise<T[]> {
  const all: T[] = [];
  for (let cursor: string | undefined = ""; cursor !== undefined; ) {
    const page: Record<string, unknown> = await get(`${path}?limit=200&cursor=${encodeURIComponent(cursor)}`);
    all.push(...((page[list] ?? []) as T[]));
    cursor = page.nextCursor as string | undefined;
  }
  return all;
}
