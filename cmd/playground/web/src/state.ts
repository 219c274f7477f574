// This is all that the user has chosen, and its form in a link.
import { maxFiles, maxLinkLength, maxTotalSize, Refusal } from "./limits";
import { type Files, languages, type Settings, views, vulkanLayouts } from "./protocol";

export interface State extends Settings {
  files: Files;
  /** This is the file in the editor. */
  open: string;
}

export function newState(files: Files, main: string, flags = ""): State {
  return { files, main, open: main, flags, types: "", vulkan: "default", view: "layout", language: "cpp", compact: false };
}

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** This gives undefined for a binary file. */
export function decodeText(data: Uint8Array): string | undefined {
  const encoding = data[0] === 0xff && data[1] === 0xfe ? "utf-16le" : data[0] === 0xfe && data[1] === 0xff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(data);
  return text.includes("\0") ? undefined : text;
}

export function oneOf<T extends string>(choices: readonly [T, ...T[]], value: unknown): T {
  return choices.find((choice) => choice === value) ?? choices[0];
}

// A link's fragment is "#1=" and then, deflated and in base64url: the settings and each
// file's name and size as one line of JSON, followed by the files' bytes. Links are kept
// in source comments, so a later version must get another number and still read this one.
const linkPrefix = "#1=";

async function transform(parts: Uint8Array[], stream: CompressionStream | DecompressionStream, limit: number): Promise<Uint8Array | undefined> {
  const reader = new Blob(parts.map((part) => part.slice())).stream().pipeThrough(stream).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > limit) {
      await reader.cancel();
      return undefined;
    }
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** This gives undefined if the fragment would be too long. */
export async function toFragment({ files, ...settings }: State): Promise<string | undefined> {
  const heading = JSON.stringify({ ...settings, files: [...files].map(([name, data]) => [name, data.length]) });
  const packed = await transform([encodeText(`${heading}\n`), ...files.values()], new CompressionStream("deflate"), (maxLinkLength / 4) * 3);
  return packed && linkPrefix + btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<State> {
  const damaged = new Refusal("This link is damaged, cut short or too large, or it needs a newer playground.");
  if (!fragment.startsWith(linkPrefix) || fragment.length > linkPrefix.length + maxLinkLength) throw damaged;
  try {
    const packed = Uint8Array.from(atob(fragment.slice(linkPrefix.length).replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const data = await transform([packed], new DecompressionStream("deflate"), maxTotalSize);
    if (!data) throw damaged;
    let at = data.indexOf(10) + 1;
    const saved = JSON.parse(new TextDecoder().decode(data.subarray(0, at))) as Record<keyof State, unknown>;
    const files: Files = new Map();
    for (const [name, size] of saved.files as [unknown, unknown][]) {
      if (typeof name !== "string" || typeof size !== "number" || size < 0 || files.size === maxFiles) throw damaged;
      files.set(name, data.slice(at, at + size));
      at += size;
    }
    const text = (value: unknown) => (typeof value === "string" ? value : "");
    if (at !== data.length || !files.has(text(saved.main)) || !files.has(text(saved.open))) throw damaged;
    return {
      files, main: text(saved.main), open: text(saved.open), flags: text(saved.flags), types: text(saved.types),
      vulkan: oneOf(vulkanLayouts, saved.vulkan), view: oneOf(views, saved.view), language: oneOf(languages, saved.language),
      compact: saved.compact === true,
    };
  } catch {
    throw damaged;
  }
}
