// The page's data, as far as the script reads it.

/** What --format json prints (docs/json.md), without the sites' rows. */
export interface Report {
  kind: 'single' | 'scalability' | 'comparison';
  reports: { path: string }[];
  runs: Run[];
  run: string;
  hints: (ReportHint & { sites: number[] })[];
  sites: ReportSite[];
  unplaced: ReportUnplaced[];
  view: View;
}

export interface Run {
  name: string;
  seconds: number | null;
  threads: number | null;
  processes: number | null;
  settings: string | null;
  accounting: Record<'placed' | 'openmp' | 'mpi' | 'libraries' | 'unplaced', number>;
}

export interface Figures {
  seconds: number | null;
  estimated: boolean;
  percent: number | null;
  mean_seconds: number | null;
  deviation_seconds: number | null;
  threads: number | null;
  gflops: number | null;
}

export interface ReportHint {
  rule: string;
  brief: string;
  gain_seconds: number | null;
  finding?: number | null;
}

export interface ReportSite {
  id: number;
  parent: number | null;
  rank: number;
  kind: 'region' | 'function' | 'loop';
  path: string;
  line: number;
  function: string | null;
  instance: string | null;
  confidence: 'exact' | 'inferred';
  evidence: string | null;
  candidates: string[];
  edited: boolean;
  run: string;
  seconds: number | null;
  estimated: boolean;
  percent: number | null;
  share: number | null;
  heat: 'cool' | 'warm' | 'hot' | 'hottest';
  fingerprint: string;
  runs: Record<string, Figures | null>;
  lines?: { line: number; seconds: number; percent: number }[];
  hints: ReportHint[];
}

export interface Row {
  name: string;
  module?: string;
  runs: Record<string, { coverage?: number; max_seconds?: number } | undefined>;
}

export interface ReportUnplaced {
  row: Row;
  reason: string;
  detail: string | null;
  candidates: string[];
}

/** What view.c adds. Its lists run parallel to the report's. */
export interface View {
  version: string;
  name: string;
  hotspot_count: number;
  unplaced_count: number;
  hints: ViewHint[];
  sites: ViewSite[];
  /** For each row, its slowest thread's seconds in each run. */
  unplaced: (number | null)[][];
  sources: Source[];
}

export interface ViewHint {
  evidence: string;
  advice: string | null;
  /** The line that a site's hint goes under. */
  under?: number;
  /** The column of the expression at fault, in UTF-16 units from 1. */
  mark?: number;
  /** The hint's fix: its title with what it assumes, and the lines before and after it. */
  change?: { label: string; before: string; after: string };
}

export interface ViewSite {
  title: string;
  source: number;
  first_line: number;
  last_line: number;
  rows: string[];
  /** Of a hotspot's mean thread: an upper bound unless the figures have `mean_seconds`. */
  mean?: number | null;
  /** The seconds of each of a hotspot's threads, process by process. */
  processes?: number[][];
  hints: ViewHint[];
}

/** By line number, pieces that are each a letter for the style and then the text. */
export type Source = Record<number, string[] | undefined>;

// What model.js makes of it.

export interface Hint extends Omit<ReportHint, 'finding'>, ViewHint {
  /** The one site of a site's hint, or those that a whole-run finding is about. */
  sites: Site[];
  wholeRun: boolean;
  finding?: Hint;
}

export interface Site extends Omit<ReportSite, 'hints'>, Omit<ViewSite, 'hints'> {
  hints: Hint[];
  /** A hotspot's loops at every depth, parents first. */
  loops: Site[];
}

export interface Unplaced extends ReportUnplaced {
  seconds: (number | null)[];
}
