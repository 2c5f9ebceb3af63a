// Next and previous hotspot, in rank order.
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { isIn, toLocation } from "./editor";
import { type Site, withLoops } from "./protocol";

function isAtCursor(hotspot: Site): boolean {
  const editor = vscode.window.activeTextEditor;
  return withLoops([hotspot]).some((site) => {
    const location = site.location && toLocation(site.location);
    return (
      editor &&
      location &&
      isIn(location, editor) &&
      location.range.start.line === editor.selection.active.line
    );
  });
}

export class Navigation {
  private lastRank: number | undefined;
  private moves = Promise.resolve();
  private pendingMoves = 0;

  /** Opens a place of the hotspot with that rank, once the moves before it have ended. */
  async visit(location: Location, rank?: number): Promise<void> {
    this.lastRank = rank;
    this.pendingMoves++;
    const { uri, range } = toLocation(location);
    const show = async (): Promise<void> => {
      try {
        await vscode.window.showTextDocument(uri, {
          selection: new vscode.Range(range.start, range.start),
        });
      } finally {
        this.pendingMoves--;
      }
    };
    this.moves = this.moves.then(show, show);
    await this.moves;
  }

  /** Steps from the hotspot at the cursor, or else from the last one visited, and wraps around. */
  async step(hotspots: Site[], direction: 1 | -1): Promise<Site | undefined> {
    const sites = hotspots.filter((site) => site.location);
    // While a move is under way, the cursor is still at the place before it.
    const here = this.pendingMoves > 0 ? [] : sites.filter(isAtCursor);
    // Several hotspots may share a line.
    const from =
      (here.length > 0 ? here : sites).find(({ rank }) => rank === this.lastRank) ?? here[0];
    const index = from ? sites.indexOf(from) + direction : Math.min(direction, 0);
    const site = sites.at(index % sites.length);
    if (site?.location) {
      await this.visit(site.location, site.rank);
    }
    return site;
  }
}
