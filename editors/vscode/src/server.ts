// The `ovannotate lsp` process.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
import { expand } from "./editor";
import { type Hotspots, hotspotsChanged, loading, type Settings } from "./protocol";

export class MissingProgram extends Error {}

const versionMilliseconds = 60_000;

/** What is wrong with the program, or undefined. */
async function programFault(command: string, cwd: string | undefined): Promise<string | undefined> {
  try {
    const run = promisify(execFile)(command, ["--version"], { cwd, timeout: versionMilliseconds });
    run.child.stdin?.end();
    return (await run).stdout.startsWith("ovannotate ") ? undefined : "is not ovannotate";
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? "was not found" : `could not be run (${message.trim()})`;
  }
}

export class Server {
  private client: LanguageClient | undefined;
  private readonly outputChannel = vscode.window.createOutputChannel("ovannotate");

  constructor(
    private readonly settings: () => Settings,
    private readonly onHotspots: (hotspots: Hotspots) => void,
    private readonly onLoading: () => void,
  ) {}

  get running(): boolean {
    return this.client?.isRunning() ?? false;
  }

  async start(): Promise<void> {
    await this.stop();
    const command = expand(vscode.workspace.getConfiguration("ovannotate").get("path", "ovannotate"));
    const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    const fault = await programFault(command, cwd);
    if (fault !== undefined) {
      throw new MissingProgram(
        `The program "${command}" ${fault}. Install ovannotate on your PATH, or set ovannotate.path.`,
      );
    }

    const options: LanguageClientOptions = {
      // Hot code may stand in a file of any name, and VS Code by itself knows no Fortran.
      documentSelector: [{ scheme: "file" }],
      initializationOptions: this.settings,
      outputChannel: this.outputChannel,
    };
    const server = { command, args: ["lsp"], options: { cwd } };
    this.client = new LanguageClient("ovannotate", server, options);
    this.client.registerFeature({
      fillClientCapabilities(capabilities) {
        capabilities.experimental = { ovannotateHotspots: true, ovannotateMergesHovers: true };
      },
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    });
    this.client.onNotification(hotspotsChanged, this.onHotspots);
    this.client.onNotification(loading, this.onLoading);
    await this.client.start();
  }

  async configure(): Promise<void> {
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { ovannotate: this.settings() },
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that is in a long load does not answer in time, and is then ended by the client.
    await client?.dispose().catch(() => undefined);
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.outputChannel.dispose();
  }
}
