// This turns what the user drops or picks into a state.
import { maxFiles, maxTotalSize, megabyte, Refusal } from "./limits";
import type { Files } from "./protocol";
import { newState, type State } from "./state";

export interface Picked {
  path: string;
  file: File;
}

const shaderName = /\.(hlsl|fx|usf|dxil|dxbc|cso|spv)$/i;
/** In a folder, only these and shaders are read, so that textures and models do not count against the limits. */
const includeName = /(\.(hlsli|fxh|ush|h|hh|hpp|inc|inl|cginc|csv|rsp|txt)|\/[^./]+)$/i;
const hiddenName = /(^|\/)\./;
/** This bounds the walk of a dropped folder, whose other files are passed over. */
const maxEntries = 20 * maxFiles;

function isWanted(path: string): boolean {
  return !path.includes("/") || (!hiddenName.test(path) && (shaderName.test(path) || includeName.test(path)));
}

export function fromInput(list: FileList | null): Picked[] {
  return [...(list ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const picked = entries.length > 0 ? [] : fromInput(transfer.files);
  for (const entry of entries) { // This loop also visits the entries that it adds.
    const path = entry.fullPath.slice(1);
    if (entries.length > maxEntries) throw new Refusal(`That folder has more than ${maxEntries} entries. Drop only its shaders.`);
    if (entry.isFile && isWanted(path)) {
      picked.push({ path, file: await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) });
    } else if (entry.isDirectory && !hiddenName.test(path)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const read = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await read(); batch.length > 0; batch = await read()) entries.push(...batch);
    }
  }
  return picked;
}

export async function stateOf(all: Picked[]): Promise<State> {
  const picked = all.filter(({ path }) => isWanted(path)).sort((a, b) => a.path.localeCompare(b.path));
  if (picked.length > maxFiles) throw new Refusal(`That is ${picked.length} files, and the limit here is ${maxFiles}.`);
  if (picked.reduce((total, { file }) => total + file.size, 0) > maxTotalSize) {
    throw new Refusal(`That is more than ${maxTotalSize / megabyte} MB, which is the limit here. The dxabi command takes more.`);
  }
  // The paths in one folder count from that folder, as its includes most likely do.
  const top = picked[0]?.path.replace(/[^/]*$/, "").replace(/\/.*/, "/") ?? "";
  const start = picked.every(({ path }) => path.startsWith(top)) ? top.length : 0;
  const files: Files = new Map();
  for (const { path, file } of picked) files.set(path.slice(start), new Uint8Array(await file.arrayBuffer()));
  const names = [...files.keys()];
  const main = names.find((name) => shaderName.test(name)) ?? names[0];
  if (main === undefined) throw new Refusal("There is no shader among those files.");
  return newState(files, main, names.some((name) => name.includes("/")) ? "-I ." : "");
}
