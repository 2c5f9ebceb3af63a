// usage: screenshot.mjs FILE
// The picture in docs/editors.md: the sparse corpus at its first hotspot.
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { project, Workbench } from "./workbench.mjs";

const code = new Workbench();
try {
  const settings = { "ovannotate.reports": ["report.txt"] };
  const userSettings = {
    "security.workspace.trust.enabled": false,
    "workbench.colorTheme": "Default Dark Modern",
  };
  await code.start({ settings, userSettings, viewport: { width: 1200, height: 720 } });
  const folder = join(code.home, "sparse");
  await cp(join(project, "corpora/sparse"), folder, { recursive: true });
  await code.open(folder);
  await code.row("#1 ").click();
  await code.row("#1 ").locator(".monaco-tl-twistie").click();
  await code.line(/ROW_SCHEDULE.*#1/).waitFor();
  await code.command("Problems: Focus on Problems View");
  await code.page.locator(".markers-panel [role=treeitem]").first().waitFor();
  await code.page.screenshot({ path: process.argv[2] });
} finally {
  await code.stop();
}
