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
    "workbench.statusBar.visible": false,
  };
  await code.start({ settings, userSettings, viewport: { width: 1200, height: 720 } });
  const folder = join(code.home, "sparse");
  await cp(join(project, "corpora/sparse"), folder, { recursive: true });
  await code.open(folder);
  await code.command("Problems: Focus on Problems View");
  await code.row("#1 ").click();
  await code.line(/ROW_SCHEDULE.*#1/).waitFor();
  await code.unfold("#1 ");
  await code.row("gather").waitFor();
  await code.page.locator(".squiggly-warning").first().waitFor();
  await code.page.mouse.move(0, 0);
  await code.page.locator(".activitybar .progress-badge:visible").waitFor({ state: "detached" });
  await code.page.screenshot({ path: process.argv[2] });
} finally {
  await code.stop();
}
