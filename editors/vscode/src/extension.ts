import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { HeatMarks } from "./heat";
import { Navigation } from "./navigation";
import { pickComparison, pickReports, pickRun } from "./pickers";
import { Session } from "./session";
import { HotspotsView } from "./tree";

let active: Session | undefined;

/** The explorer passes the item that was clicked, and all that are selected. */
function givenPaths(uri: unknown, selected: unknown): string[] | undefined {
  const given = (Array.isArray(selected) && selected.length > 0 ? selected : [uri])
    .filter((item) => item instanceof vscode.Uri)
    .map((item) => item.fsPath);
  return given.length > 0 ? given : undefined;
}

async function openReports(
  session: Session,
  choose: () => string[] | Promise<string[] | undefined>,
): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    await vscode.commands.executeCommand("ovannotate.hotspots.focus");
    return;
  }
  const reports = await choose();
  if (reports) {
    await vscode.commands.executeCommand("ovannotate.hotspots.focus");
    await session.open(reports);
  }
}

/** A comparison is with the last of the reports that are shown. */
async function openNewer(session: Session, compares: boolean): Promise<void> {
  const { newer, profile } = session.hotspots;
  if (newer) {
    await session.open([...(compares ? (profile?.reports.slice(-1) ?? []) : []), newer]);
  }
}

async function chooseRun(session: Session): Promise<void> {
  const { profile } = session.hotspots;
  const run = profile ? await pickRun(profile) : undefined;
  if (run !== undefined) {
    await session.adjust({ run });
  }
}

function registerCommands(session: Session, view: HotspotsView): vscode.Disposable[] {
  const navigation = new Navigation();
  const step = async (direction: 1 | -1): Promise<void> => {
    const site = await navigation.step(session.hotspots.profile?.hotspots ?? [], direction);
    if (site) {
      await view.select(site);
    }
  };
  const commands = {
    openReport: (uri?: unknown, selected?: unknown) =>
      openReports(session, () => givenPaths(uri, selected) ?? pickReports()),
    compareReports: () => openReports(session, pickComparison),
    toggleAllHotspots: () => session.adjust({ all: !session.showsAll }),
    chooseRun: () => chooseRun(session),
    nextHotspot: () => step(1),
    previousHotspot: () => step(-1),
    reloadReport: () => session.reload(),
    closeReport: () => session.close(),
    // For the view's rows and for notifications.
    openNewer: (compares?: unknown) => openNewer(session, compares === true),
    keepEarlierReport: () => session.open(undefined),
    visit: (location: Location, rank?: number) => navigation.visit(location, rank),
    showFix: async (location: Location, rank?: number) => {
      await navigation.visit(location, rank);
      await vscode.commands.executeCommand("editor.action.quickFix");
    },
  };
  return Object.entries(commands).map(([name, action]) =>
    vscode.commands.registerCommand(`ovannotate.${name}`, action),
  );
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const session = new Session(context.workspaceState);
  const view = new HotspotsView(session);
  const heat = new HeatMarks(context.extensionUri);
  const showHeat = (): void => {
    heat.show(session.hotspots.profile);
  };
  active = session;
  context.subscriptions.push(
    view,
    heat,
    ...registerCommands(session, view),
    session.onDidChange(view.refresh.bind(view)),
    session.onDidChange(showHeat),
    vscode.window.onDidChangeVisibleTextEditors(showHeat),
    vscode.workspace.onDidGrantWorkspaceTrust(() => session.resume()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => session.resume()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ovannotate")) {
        showHeat();
        await session.applySettings(change);
      }
    }),
  );
  await session.resume();
}

export function deactivate(): Promise<void> | undefined {
  return active?.dispose();
}
