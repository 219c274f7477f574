// These are the messages between the page and its worker. Package page in Go has the same
// types, and leaves out what is zero or empty.

export const views = ["layout", "interface", "findings", "code"] as const;
export const languages = ["cpp", "rust", "csharp", "go"] as const;
export const vulkanLayouts = ["default", "gl", "scalar", "dx", "none"] as const;

export interface Settings {
  main: string;
  flags: string;
  types: string;
  vulkan: (typeof vulkanLayouts)[number];
  view: (typeof views)[number];
  language: (typeof languages)[number];
  compact: boolean;
}

export interface Request extends Settings {
  reorder?: number;
}

/** Lines and columns count from 1, and columns are in bytes of UTF-8. */
export interface Position {
  file?: string;
  line?: number;
  column?: number;
}

export interface Finding {
  severity: "error" | "warning";
  code: string;
  message: string;
  position?: Position;
  fix?: string;
  notes?: { position?: Position; message: string }[];
}

export interface Cell {
  width: number;
  offset: number;
  size: number;
  path: string;
  type?: string;
  colour?: number;
  padding?: boolean;
  unused?: boolean;
  moved?: boolean;
  /** These are indexes in Response.members: its own member, and then those that it lies in. */
  members?: number[];
}

export interface Side {
  target: "direct3d" | "vulkan";
  totals: string;
  rows?: { offset: number; fold?: string; cells: Cell[] }[];
}

export interface Picture {
  name: string;
  title: string;
  sides: Side[];
  notes?: string[];
  orders?: { id?: number; summary: string; names: string[] }[];
}

export interface Section {
  title: string;
  details: string;
  headings: string[] | null;
  rows: string[][] | null;
}

export interface Response {
  /** If this is set, any pictures or sections are of what was understood in spite of the errors. */
  failed: boolean;
  findings?: Finding[];
  read?: string[];
  notes?: string[];
  pictures?: Picture[];
  members?: Position[];
  sections?: Section[];
  code?: string;
  edit?: { file: string; text: string };
}

export type Files = Map<string, Uint8Array>;

export interface ToWorker {
  clearFiles: boolean;
  changedFiles: Files;
  request: Request;
}

export type FromWorker = { kind: "ready" } | { kind: "response"; json: string } | { kind: "crashed"; message: string };
