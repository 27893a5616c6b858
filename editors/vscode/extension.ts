import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("tenon").get("path", "tenon");
  // Files are picked by name, since VS Code knows TOML only with another extension.
  const documentSelector = [{ scheme: "file", pattern: "**/*.{toml,json,jsonc,lua,ts,js}" }];
  client = new LanguageClient("tenon", "Tenon", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
