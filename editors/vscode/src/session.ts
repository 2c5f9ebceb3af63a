// Which report is open, and the server that shows it.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { plain } from "./editor";
import type { Hotspots, Settings } from "./protocol";
import { MissingProgram, Server } from "./server";

/** What the user chose by command. It overrides the settings, and outlasts the window. */
interface Choice {
  reports?: string[];
  run?: string;
  closed?: boolean;
}

const nothing: Hotspots = { error: null, profile: null };

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `ovannotate.${name}`, value);
}

async function reportMissing(error: MissingProgram): Promise<void> {
  if (await vscode.window.showErrorMessage(plain(error.message), "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ovannotate.path");
  }
}

export class Session {
  hotspots = nothing;
  private readonly changed = new vscode.EventEmitter<Hotspots>();
  readonly onDidChange = this.changed.event;
  private readonly server = new Server(() => this.settings(), this.show.bind(this));
  private work = Promise.resolve();

  constructor(private readonly state: vscode.Memento) {}

  /** Starts by itself. A user who has no report is not told that the program is missing. */
  resume(): Promise<void> {
    return this.inTurn(() => this.restart(this.settings().reports.length > 0));
  }

  open(reports: string[]): Promise<void> {
    return this.inTurn(async () => {
      await this.choose({ reports, run: "" });
      await this.restart(true);
    });
  }

  reload(): Promise<void> {
    return this.inTurn(async () => {
      await this.choose({ ...this.choice, closed: false });
      await this.restart(true);
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      await this.choose({ closed: true });
      await this.restart(false);
    });
  }

  chooseRun(run: string): Promise<void> {
    return this.inTurn(async () => {
      await this.choose({ ...this.choice, run });
      await this.server.configure();
    });
  }

  /** A setting that the user has just changed replaces what they chose before. */
  applySettings(change: vscode.ConfigurationChangeEvent): Promise<void> {
    return this.inTurn(async () => {
      if (change.affectsConfiguration("ovannotate.reports")) {
        await this.choose({});
      } else if (change.affectsConfiguration("ovannotate.run")) {
        await this.choose({ ...this.choice, run: undefined });
      }
      if (change.affectsConfiguration("ovannotate.path") || !this.server.running) {
        await this.restart(true);
      } else {
        await this.server.configure();
      }
    });
  }

  dispose(): Promise<void> {
    return this.inTurn(() => this.server.dispose());
  }

  /** Starting and stopping take a while, and must not overlap. */
  private inTurn(task: () => Promise<void>): Promise<void> {
    this.work = this.work.then(task, task);
    return this.work;
  }

  private get choice(): Choice {
    return this.state.get<Choice>("choice", {});
  }

  private choose(choice: Choice): Thenable<void> {
    return this.state.update("choice", choice);
  }

  private settings(): Settings {
    const configuration = vscode.workspace.getConfiguration("ovannotate");
    return {
      reports: this.choice.reports ?? configuration.get("reports", []),
      sources: configuration.get("sources", []),
      run: this.choice.run ?? configuration.get("run", ""),
      arguments: configuration.get("arguments", []),
    };
  }

  private async restart(asked: boolean): Promise<void> {
    await this.server.stop();
    this.show(nothing);
    if (!vscode.workspace.isTrusted || this.choice.closed) {
      return;
    }
    try {
      await this.server.start();
      setContext("missing", false);
    } catch (error) {
      if (!(error instanceof MissingProgram)) {
        throw error;
      }
      setContext("missing", true);
      if (asked) {
        void reportMissing(error);
      }
    }
  }

  private show(hotspots: Hotspots): void {
    // Most keystrokes move nothing.
    if (isDeepStrictEqual(hotspots, this.hotspots)) {
      return;
    }
    if (hotspots.error !== null && hotspots.error !== this.hotspots.error) {
      void vscode.window.showErrorMessage(plain(`ovannotate: ${hotspots.error}`));
    }
    this.hotspots = hotspots;
    setContext("loaded", hotspots.profile !== null);
    setContext("severalRuns", (hotspots.profile?.runs.length ?? 0) > 1);
    this.changed.fire(hotspots);
  }
}
