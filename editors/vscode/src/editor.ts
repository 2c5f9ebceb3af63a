// From the server's values to the editor's.
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(
    vscode.Uri.parse(uri),
    new vscode.Range(start.line, start.character, end.line, end.character),
  );
}

export function isIn(location: vscode.Location, editor: vscode.TextEditor): boolean {
  return location.uri.toString() === editor.document.uri.toString();
}

/** Notifications, view messages and pickers would make links and icons of a report's text. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("$(", "$ (");
}

/** VS Code expands its variables in tasks, and leaves those in settings to each extension. */
export function expand(setting: string): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return setting
    .replace(/^~(?=\/)|\$\{userHome\}/g, homedir)
    .replace(/\$\{env:(\w+)\}/g, (_, name: string) => process.env[name] ?? "")
    .replace(
      /\$\{workspaceFolder(?::([^}]+))?\}/g,
      (whole, name?: string) =>
        folders.find((folder) => name === undefined || folder.name === name)?.uri.fsPath ?? whole,
    );
}

export function openSetting(name: string): Thenable<unknown> {
  return vscode.commands.executeCommand("workbench.action.openSettings", `ovannotate.${name}`);
}
