// What the server adds to the Language Server Protocol.
import { type Location, NotificationType } from "vscode-languageclient/node";

export const heats = ["cool", "warm", "hot", "hottest"] as const;
export type Heat = (typeof heats)[number];

export interface Hint {
  rule: string;
  brief: string;
  message: string;
  location: Location | null;
}

export interface Site {
  id: number;
  rank: number;
  kind: "region" | "function" | "loop";
  title: string;
  function: string | null;
  label: string;
  headline: string;
  heat: Heat;
  inferred: boolean;
  state: "intact" | "edited" | "gone";
  /** Null when the site is gone. */
  location: Location | null;
  hints: Hint[];
  loops: Site[];
}

export interface Run {
  name: string;
  seconds: number | null;
  threads: number | null;
}

export interface Profile {
  reports: string[];
  summary: string;
  runs: Run[];
  /** The run that was asked for. */
  run: string | null;
  hotspots: Site[];
  /** How many more hotspots there are. */
  hidden: number;
  hints: Hint[];
  unplaced: string[];
  warnings: string[];
}

export interface Hotspots {
  /** Why the last load failed. The profile is then the one before. */
  error: string | null;
  /** The setting that would most likely mend that. */
  setting: string | null;
  /** An experiment that is newer than the profile. */
  newer: string | null;
  profile: Profile | null;
}

export interface Settings {
  reports: string[];
  sources: string[];
  run: string;
  arguments: string[];
}

export const hotspotsChanged = new NotificationType<Hotspots>("ovannotate/hotspotsChanged");
export const loading = new NotificationType<object>("ovannotate/loading");

export function withLoops(sites: Site[]): Site[] {
  return sites.flatMap((site) => [site, ...withLoops(site.loops)]);
}
