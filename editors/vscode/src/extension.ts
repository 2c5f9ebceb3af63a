import * as vscode from "vscode";
import { HeatMarks } from "./heat";
import { Navigation } from "./navigation";
import { pickReports, pickRun } from "./pickers";
import { Session } from "./session";
import { HotspotsView } from "./tree";

let active: Session | undefined;

/** The explorer passes the item that was clicked, and all that are selected. */
async function openReport(session: Session, uri?: unknown, selected?: unknown): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    await vscode.commands.executeCommand("ovannotate.hotspots.focus");
    return;
  }
  const given = (Array.isArray(selected) && selected.length > 0 ? selected : [uri])
    .filter((item) => item instanceof vscode.Uri)
    .map((item) => item.fsPath);
  const reports = given.length > 0 ? given : await pickReports();
  if (reports) {
    await vscode.commands.executeCommand("ovannotate.hotspots.focus");
    await session.open(reports);
  }
}

async function chooseRun(session: Session): Promise<void> {
  const { profile } = session.hotspots;
  const run = profile ? await pickRun(profile) : undefined;
  if (run !== undefined) {
    await session.chooseRun(run);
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
    openReport: (uri?: unknown, selected?: unknown) => openReport(session, uri, selected),
    chooseRun: () => chooseRun(session),
    nextHotspot: () => step(1),
    previousHotspot: () => step(-1),
    reloadReport: () => session.reload(),
    closeReport: () => session.close(),
  };
  return Object.entries(commands).map(([name, action]) =>
    vscode.commands.registerCommand(`ovannotate.${name}`, action),
  );
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const session = new Session(context.workspaceState);
  const view = new HotspotsView();
  const heat = new HeatMarks(context.extensionUri);
  const showHeat = (): void => {
    heat.show(session.hotspots.profile);
  };
  active = session;
  context.subscriptions.push(
    view,
    heat,
    ...registerCommands(session, view),
    session.onDidChange(view.show.bind(view)),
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
