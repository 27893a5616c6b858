// Unpacks a zip. Which entries count, and which zips are refused, is for the server to say.

import { BlobReader, configure, type Entry, ZipReader } from "@zip.js/zip.js/lib/zip-core.js";
import { call, type Diagnostic, Problem } from "../api.ts";

configure({ useWebWorkers: false });

const fileType = { mask: 0o170000, plain: [0, 0o100000, 0o040000] };

interface Verdict {
  files: number[];
  maxBytes: number;
  diagnostics: Diagnostic[];
}

async function judge(zip: File, entries: Entry[], sizes: number[]): Promise<Verdict> {
  const listed = entries.map(({ filename, encrypted, compressionMethod, externalFileAttributes }, i) => ({
    path: filename,
    size: Math.min(sizes[i] ?? 0, Number.MAX_SAFE_INTEGER),
    encrypted,
    method: compressionMethod,
    link: !fileType.plain.includes((externalFileAttributes >>> 16) & fileType.mask),
  }));
  const verdict = await call<Verdict>("POST", "studio/entries", { fileName: zip.name, entries: listed });
  if (verdict.diagnostics.length === 0) return verdict;
  const unplaced = verdict.diagnostics.map((found) => ({ ...found, file: "" }));
  throw new Problem(422, `This zip cannot be used: ${zip.name}`, unplaced);
}

export async function unpack(zip: File): Promise<File[]> {
  const damaged = (error: unknown): never => {
    if (error instanceof Problem) throw error;
    throw new Problem(422, `This is not a zip file, or it is damaged: ${zip.name}. Make it again with Compress.`);
  };
  const reader = new ZipReader(new BlobReader(zip), { filenameValidation: "tolerant", checkSignature: true });
  const entries = await reader.getEntries().catch(damaged);
  const sizes = entries.map((entry) => entry.uncompressedSize);
  const { files, maxBytes } = await judge(zip, entries, sizes);
  const unpacked: File[] = [];
  let total = 0;
  for (const index of files) {
    const entry = entries[index];
    if (!entry || entry.directory) continue;
    const chunks: BlobPart[] = [];
    // A zip can lie about its sizes, so what comes out is counted too.
    const write = async (chunk: Uint8Array<ArrayBuffer>) => {
      chunks.push(chunk);
      total += chunk.length;
      if (total > maxBytes) await judge(zip, entries, sizes.with(index, total));
    };
    await entry.getData(new WritableStream({ write })).catch(damaged);
    unpacked.push(new File(chunks, entry.filename.split(/[/\\]/).pop() ?? ""));
  }
  return unpacked;
}
