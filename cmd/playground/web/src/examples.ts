import material from "../examples/material.hlsl";
import mistakes from "../examples/mistakes.hlsl";
import packed from "../examples/packed.hlsl";
import padding from "../examples/padding.hlsl";
import surface from "../examples/surface.hlsli";
import { encodeText, newState, type State } from "./state";

function example(flags: string, main: string, text: string, others: Record<string, string> = {}): State {
  const files = Object.entries({ [main]: text, ...others }).map(([name, contents]) => [name, encodeText(contents)] as const);
  return newState(new Map(files), main, flags);
}

export const firstExample = (): State => example("", "padding.hlsl", padding);

export const examples = new Map<string, () => State>([
  ["Padding", firstExample],
  ["Includes and macros", () => example("-T ps_6_6 -DEMISSIVE=1", "material.hlsl", material, { "surface.hlsli": surface })],
  ["Tight packing", () => example("-T vs_6_6 -enable-16bit-types", "packed.hlsl", packed)],
  ["Mistakes", () => ({ ...example("-T cs_6_6", "mistakes.hlsl", mistakes), view: "findings" })],
]);
