// Next and previous hotspot, in rank order.
import * as vscode from "vscode";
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

  /** Steps from the hotspot at the cursor, or else from the last one visited, and wraps around. */
  async step(hotspots: Site[], direction: 1 | -1): Promise<Site | undefined> {
    const sites = hotspots.filter((site) => site.location);
    const here = sites.filter(isAtCursor);
    // Several hotspots may share a line.
    const from =
      (here.length > 0 ? here : sites).find(({ rank }) => rank === this.lastRank) ?? here[0];
    const index = from ? sites.indexOf(from) + direction : Math.min(direction, 0);
    const site = sites.at(index % sites.length);
    if (site?.location) {
      this.lastRank = site.rank;
      const { uri, range } = toLocation(site.location);
      await vscode.window.showTextDocument(uri, {
        selection: new vscode.Range(range.start, range.start),
      });
    }
    return site;
  }
}
