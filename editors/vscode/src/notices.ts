// Notifications, and the sign that a report is loading.
import * as vscode from "vscode";
import { openSetting, plain } from "./editor";

export async function reportMissing(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(plain(message), "Open Settings")) {
    await openSetting("path");
  }
}

/** A notification with buttons is shown whole. */
export async function reportFailure(error: string, setting: string | null): Promise<void> {
  const open = "Open Another Report";
  const change = setting && setting !== "reports" ? [`Change ovannotate.${setting}`] : [];
  const answer = await vscode.window.showErrorMessage(plain(`ovannotate: ${error}`), open, ...change);
  if (answer === open) {
    await vscode.commands.executeCommand("ovannotate.openReport");
  } else if (answer && setting) {
    await openSetting(setting);
  }
}

export async function offerNewer(experiment: string): Promise<void> {
  const message = plain(`There is a newer profile: ${experiment}`);
  const answer = await vscode.window.showInformationMessage(message, "Load", "Compare");
  if (answer) {
    await vscode.commands.executeCommand("ovannotate.openNewer", answer === "Compare");
  }
}

/** The progress bar of the Hotspots view. */
export class LoadingSign {
  private finish: (() => void) | undefined;

  start(): void {
    if (!this.finish) {
      const finished = new Promise<void>((resolve) => (this.finish = resolve));
      void vscode.window.withProgress({ location: { viewId: "ovannotate.hotspots" } }, () => finished);
    }
  }

  stop(): void {
    this.finish?.();
    this.finish = undefined;
  }
}
