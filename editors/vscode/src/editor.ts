// From the server's values to the editor's.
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
