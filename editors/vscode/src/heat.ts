// Heat in the gutter and the overview ruler.
import * as vscode from "vscode";
import { isIn, toLocation } from "./editor";
import { type Heat, heats, type Profile, withLoops } from "./protocol";

/** The hottest site of each line. */
function heatByLine(profile: Profile | null, editor: vscode.TextEditor): Map<number, Heat> {
  const lines = new Map<number, Heat>();
  const sites = withLoops(profile?.hotspots ?? []);
  for (const site of sites.sort((a, b) => heats.indexOf(a.heat) - heats.indexOf(b.heat))) {
    const location = site.location && toLocation(site.location);
    if (location && isIn(location, editor)) {
      lines.set(location.range.start.line, site.heat);
    }
  }
  return lines;
}

export class HeatMarks {
  private readonly types: Map<Heat, vscode.TextEditorDecorationType>;

  constructor(extension: vscode.Uri) {
    const typeOf = (heat: Heat): vscode.TextEditorDecorationType =>
      vscode.window.createTextEditorDecorationType({
        gutterIconPath: vscode.Uri.joinPath(extension, "media", `${heat}.svg`),
        gutterIconSize: "contain",
        overviewRulerColor: new vscode.ThemeColor(`ovannotate.${heat}`),
        overviewRulerLane: vscode.OverviewRulerLane.Left,
      });
    this.types = new Map(heats.map((heat) => [heat, typeOf(heat)]));
  }

  show(profile: Profile | null): void {
    const wanted = vscode.workspace.getConfiguration("ovannotate").get<boolean>("showHeat");
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = [...heatByLine(wanted ? profile : null, editor)];
      for (const [heat, type] of this.types) {
        const marked = lines.filter(([, its]) => its === heat);
        editor.setDecorations(
          type,
          marked.map(([line]) => new vscode.Range(line, 0, line, 0)),
        );
      }
    }
  }

  dispose(): void {
    for (const type of this.types.values()) {
      type.dispose();
    }
  }
}
