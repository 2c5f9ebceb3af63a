// Asking the user for a report or a run.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { plain } from "./editor";
import type { Profile } from "./protocol";

const mostCandidates = 200;

interface ReportItem extends vscode.QuickPickItem {
  path?: string;
  browsesFolders?: boolean;
  compares?: boolean;
}

/** Experiment folders, latest name first, and files that are named like reports. */
async function findReports(): Promise<string[]> {
  const find = async (pattern: string): Promise<string[]> =>
    (await vscode.workspace.findFiles(pattern, "**/node_modules", mostCandidates)).map(
      (uri) => uri.fsPath,
    );
  const [pages, files] = await Promise.all([
    find("**/{fcts_and_loops.html,RESULTS/*/functions.html,shared/*/lprof_functions.csv}"),
    find("**/{*report*.txt,*report*.md,*report*.csv,hotspots.json,reports/*.txt}"),
  ]);
  const folders = pages.map((page) => dirname(page).replace(/\/(RESULTS|shared)\/[^/]+$/, ""));
  return [...[...new Set(folders)].sort().reverse(), ...files.sort()];
}

async function foundItems(): Promise<ReportItem[]> {
  return (await findReports()).map((path) => ({
    label: plain(vscode.workspace.asRelativePath(path)),
    path,
  }));
}

async function reportItems(): Promise<ReportItem[]> {
  return [
    ...(await foundItems()),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "$(file) Browse for a file...", alwaysShow: true },
    {
      label: "$(folder) Browse for an experiment folder...",
      alwaysShow: true,
      browsesFolders: true,
    },
  ];
}

export function pickReports(): Promise<string[] | undefined> {
  const compare = { label: "$(git-compare) Compare two reports...", alwaysShow: true, compares: true };
  return pickOne("The MAQAO report to open", [compare]);
}

export async function pickComparison(): Promise<string[] | undefined> {
  const before = await pickOne("1 of 2: the report from before the change");
  const after = before && (await pickOne("2 of 2: the report from after the change"));
  return before && after && [...before, ...after];
}

async function pickOne(placeHolder: string, more: ReportItem[] = []): Promise<string[] | undefined> {
  const items = reportItems().then((found) => [...found, ...more]);
  const item = await vscode.window.showQuickPick(items, { placeHolder });
  if (item?.compares) {
    return pickComparison();
  }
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
