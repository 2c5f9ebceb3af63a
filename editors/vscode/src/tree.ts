// The Hotspots view.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { plain, toLocation } from "./editor";
import type { Hint, Hotspots, Profile, Site } from "./protocol";

/** Its texts are strings, which a tree never reads as Markdown. */
class Item extends vscode.TreeItem {
  parent: Item | undefined;

  constructor(
    id: string,
    label: string,
    readonly children: Item[] = [],
  ) {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    super(label, children.length > 0 ? Collapsed : None);
    this.id = id;
    for (const child of children) {
      child.parent = this;
    }
  }

  opens(location: Location | null): void {
    if (location) {
      const { uri, range } = toLocation(location);
      const selection = new vscode.Range(range.start, range.start);
      this.command = { command: "vscode.open", title: "Open", arguments: [uri, { selection }] };
    }
  }
}

function hintItems(owner: string, hints: Hint[]): Item[] {
  return hints.map((hint, index) => {
    const item = new Item(`${owner} hint ${index}`, hint.brief);
    item.description = hint.rule;
    item.tooltip = hint.message;
    item.iconPath = new vscode.ThemeIcon("lightbulb");
    item.opens(hint.location);
    return item;
  });
}

function placeText(site: Site): string {
  if (!site.location) {
    return "no longer in the source";
  }
  const { uri, range } = toLocation(site.location);
  return `${basename(uri.path)}:${range.start.line + 1}${site.inferred ? " (inferred)" : ""}`;
}

function siteItem(site: Site): Item {
  const id = `site ${site.id}`;
  const item = new Item(id, site.label, [
    ...hintItems(id, site.hints),
    ...site.loops.map(siteItem),
  ]);
  const name = site.kind === "loop" ? site.title : (site.function ?? site.title);
  item.description = `${site.state === "edited" ? "(edited) " : ""}${placeText(site)} · ${name}`;
  item.tooltip = `${site.headline}\n${placeText(site)}`;
  item.iconPath = new vscode.ThemeIcon(
    site.kind === "loop" ? "sync" : "flame",
    new vscode.ThemeColor(`ovannotate.${site.heat}`),
  );
  item.accessibilityInformation = { label: `${site.label} ${item.description}` };
  if (site.kind === "loop" && item.children.length > 0) {
    item.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  }
  item.opens(site.location);
  return item;
}

function group(label: string, icon: string, children: Item[]): Item[] {
  const item = new Item(label, label, children);
  item.description = `${children.length}`;
  item.iconPath = new vscode.ThemeIcon(icon);
  return children.length > 0 ? [item] : [];
}

function profileItems(profile: Profile): Item[] {
  const unplaced = profile.unplaced.map((text, index) => new Item(`unplaced ${index}`, text));
  return [
    ...profile.hotspots.map(siteItem),
    ...group("Whole run", "pulse", hintItems("run", profile.hints)),
    ...group("Not placed", "question", unplaced),
  ];
}

export class HotspotsView implements vscode.TreeDataProvider<Item> {
  private items: Item[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("ovannotate.hotspots", {
    treeDataProvider: this,
  });

  show({ error, profile }: Hotspots): void {
    this.items = profile ? profileItems(profile) : [];
    const reports = profile?.reports.map((report) => basename(report)).join(", ");
    const summary = profile && `${reports ?? ""}: ${profile.summary}`;
    const message = error !== null && summary ? `${error}. Still showing ${summary}` : summary;
    this.view.message = message ? plain(message) : undefined;
    this.changed.fire(undefined);
  }

  async select(site: Site): Promise<void> {
    const item = this.items.find(({ id }) => id === `site ${site.id}`);
    if (item && this.view.visible) {
      await this.view.reveal(item, { focus: false });
    }
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getChildren(item?: Item): Item[] {
    return item?.children ?? this.items;
  }

  getParent(item: Item): Item | undefined {
    return item.parent;
  }

  dispose(): void {
    this.view.dispose();
  }
}
