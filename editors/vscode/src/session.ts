// Which report is open, and the server that shows it.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { expand } from "./editor";
import { LoadingSign, offerNewer, reportFailure, reportMissing } from "./notices";
import type { Hotspots, Settings } from "./protocol";
import { MissingProgram, Server } from "./server";

/** What the user chose by command. It overrides the settings, and outlasts the window. */
interface Choice {
  reports?: string[];
  run?: string;
  all?: boolean;
  closed?: boolean;
}

const nothing: Hotspots = { error: null, setting: null, newer: null, pending: false, profile: null };

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `ovannotate.${name}`, value);
}

export class Session {
  hotspots = nothing;
  private readonly changed = new vscode.EventEmitter<Hotspots>();
  readonly onDidChange = this.changed.event;
  private readonly sign = new LoadingSign();
  private readonly server = new Server(
    () => this.settings(),
    (hotspots) => {
      this.receive(hotspots);
    },
    () => {
      this.startLoading();
    },
  );
  /** Reports that were opened and have not loaded yet. They become the choice once they do. */
  private trial: string[] | undefined;
  private work = Promise.resolve();

  constructor(private readonly state: vscode.Memento) {}

  /** Starts by itself. A user who has no report is not told that the program is missing. */
  resume(): Promise<void> {
    return this.inTurn(() => this.restart(this.settings().reports.length > 0));
  }

  get showsAll(): boolean {
    return this.choice.all ?? false;
  }

  /** Whether the failure is that of reports which the user can give up. */
  get isOnTrial(): boolean {
    return this.trial !== undefined;
  }

  /** The earlier hotspots stay until the reports have loaded. With none, it goes back to those. */
  open(reports: string[] | undefined): Promise<void> {
    return this.inTurn(async () => {
      this.trial = reports;
      await this.choose({ ...this.choice, closed: false });
      await (this.server.running ? this.server.configure() : this.restart(true));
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
      this.trial = undefined;
      await this.choose({ closed: true });
      await this.restart(false);
    });
  }

  /** Changes how the loaded reports are shown. */
  adjust(change: Pick<Choice, "run" | "all">): Promise<void> {
    return this.inTurn(async () => {
      this.trial = undefined;
      await this.choose({ ...this.choice, ...change });
      await this.server.configure();
    });
  }

  /** A setting that the user has just changed replaces what they chose before. */
  applySettings(change: vscode.ConfigurationChangeEvent): Promise<void> {
    return this.inTurn(async () => {
      if (change.affectsConfiguration("ovannotate.reports")) {
        this.trial = undefined;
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
    const expanded = (name: string): string[] =>
      [configuration.get<string | string[]>(name, [])].flat().map(String).map(expand);
    const { reports, run, all } = this.trial ? { reports: this.trial, run: "", all: false } : this.choice;
    return {
      reports: reports ?? expanded("reports"),
      sources: expanded("sources"),
      run: run ?? configuration.get("run", ""),
      arguments: [...(all ? ["--all"] : []), ...expanded("arguments")],
    };
  }

  private async restart(asked: boolean): Promise<void> {
    await this.server.stop();
    this.stopLoading();
    this.show(nothing);
    if (!vscode.workspace.isTrusted || this.choice.closed) {
      return;
    }
    try {
      this.startLoading();
      await this.server.start();
      setContext("missing", false);
    } catch (error) {
      this.stopLoading();
      if (!(error instanceof MissingProgram)) {
        throw error;
      }
      setContext("missing", true);
      if (asked) {
        void reportMissing(error.message);
      }
    }
  }

  private startLoading(): void {
    this.sign.start();
    setContext("loading", true);
  }

  private stopLoading(): void {
    this.sign.stop();
    setContext("loading", false);
  }

  private receive(hotspots: Hotspots): void {
    if (!hotspots.pending) {
      this.stopLoading();
    }
    if (this.trial && hotspots.error === null && isDeepStrictEqual(hotspots.profile?.reports, this.trial)) {
      void this.choose({ reports: this.trial, run: "" });
      this.trial = undefined;
    }
    if (hotspots.error !== null && hotspots.error !== this.hotspots.error) {
      void reportFailure(hotspots.error, hotspots.setting);
    }
    // One that was there when the reports were opened is only offered in the view.
    const sameReports = isDeepStrictEqual(hotspots.profile?.reports, this.hotspots.profile?.reports);
    if (hotspots.newer && hotspots.newer !== this.hotspots.newer && sameReports) {
      void offerNewer(hotspots.newer);
    }
    this.show(hotspots);
  }

  private show(hotspots: Hotspots): void {
    // Most keystrokes move nothing.
    if (isDeepStrictEqual(hotspots, this.hotspots)) {
      return;
    }
    this.hotspots = hotspots;
    setContext("loaded", hotspots.profile !== null);
    setContext("severalRuns", (hotspots.profile?.runs.length ?? 0) > 1 || this.settings().run !== "");
    this.changed.fire(hotspots);
  }
}
