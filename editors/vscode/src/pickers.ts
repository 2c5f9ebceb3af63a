// Asking the user for a report or a run.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { plain } from "./editor";
import type { Profile } from "./protocol";

const mostCandidates = 200;

interface ReportItem extends vscode.QuickPickItem {
  path?: string;
  browsesFolders?: boolean;
}

/** Experiment folders, latest name first, and files that are named like reports. */
async function findReports(): Promise<string[]> {
  const find = async (pattern: string): Promise<string[]> =>
    (await vscode.workspace.findFiles(pattern, "**/node_modules", mostCandidates)).map(
      (uri) => uri.fsPath,
    );
  const [pages, files] = await Promise.all([
    find("**/{fcts_and_loops.html,RESULTS/*/functions.html}"),
    find("**/{*report*.txt,*report*.md,*report*.csv,hotspots.json,reports/*.txt}"),
  ]);
  const folders = pages.map((page) => dirname(page).replace(/\/RESULTS\/[^/]+$/, ""));
  return [...[...new Set(folders)].sort().reverse(), ...files.sort()];
}

async function reportItems(): Promise<ReportItem[]> {
  const found = (await findReports()).map((path) => ({
    label: plain(vscode.workspace.asRelativePath(path)),
    path,
  }));
  return [
    ...found,
    { label: "$(file) Browse for a file...", alwaysShow: true },
    {
      label: "$(folder) Browse for an experiment folder...",
      alwaysShow: true,
      browsesFolders: true,
    },
  ];
}

export async function pickReports(): Promise<string[] | undefined> {
  const item = await vscode.window.showQuickPick(reportItems(), {
    placeHolder: "The MAQAO report to open",
  });
  if (!item || item.path !== undefined) {
    return item?.path === undefined ? undefined : [item.path];
  }
  const uris = await vscode.window.showOpenDialog({
    title: "Open MAQAO Report",
    canSelectFiles: !item.browsesFolders,
    canSelectFolders: item.browsesFolders,
    canSelectMany: true,
  });
  return uris?.map((uri) => uri.fsPath);
}

/** The run's name, or "" for the default. */
export async function pickRun(profile: Profile): Promise<string | undefined> {
  const runs = profile.runs.map(({ name, seconds, threads }) => ({
    name,
    label: plain(name),
    description: [
      seconds !== null && `${seconds} s`,
      threads !== null && `${threads} thread${threads === 1 ? "" : "s"}`,
      name === profile.run && "current",
    ]
      .filter(Boolean)
      .join(", "),
  }));
  const description = "the largest run, or in a comparison each hotspot's slowest";
  const item = await vscode.window.showQuickPick(
    [...runs, { name: "", label: "Default", description }],
    { placeHolder: "The run to rank by" },
  );
  return item?.name;
}
