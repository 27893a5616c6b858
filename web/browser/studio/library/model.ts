// Components as internal/library describes them.

import type { Diagnostic } from "../api.ts";

export interface Summary {
  componentId: string;
  name: string;
  version: number;
  versionId: string;
  hasScript: boolean;
  sizeBytes: number;
  createdBy: string;
  createdAt: string;
}

interface Exposed {
  objectId: string;
  field: string;
  label?: string;
  default?: unknown;
}

export interface Version extends Summary {
  exposed: Exposed[];
  assets: { alias: string; kind: string; files: string[] }[];
  aliases: Record<string, string>;
  warnings: Diagnostic[];
}

export const keyOf = ({ objectId, field }: Exposed) => `${objectId}.${field}`;

export const pathOf = ({ componentId, version }: Pick<Summary, "componentId" | "version">) =>
  `components/${componentId}/versions/${version}`;
