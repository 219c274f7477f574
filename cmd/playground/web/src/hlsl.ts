// This colours HLSL. Understanding it is left to dxabi.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { tags } from "@lezer/highlight";

const keywords = `break case cbuffer centroid class column_major const continue default discard do else enum export extern for
  globallycoherent groupshared if in inline inout linear namespace nointerpolation noperspective operator out packoffset precise
  register return row_major sizeof snorm static struct switch tbuffer template this typedef typename uniform unorm unsigned using while`;

const scalars = `bool int uint dword half float double min16float min16int min16uint
  int16_t uint16_t int32_t uint32_t int64_t uint64_t float16_t float32_t float64_t`;

const writable = "Buffer ByteAddressBuffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D";

const otherTypes = `void vector matrix ConstantBuffer TextureBuffer AppendStructuredBuffer ConsumeStructuredBuffer TextureCube
  TextureCubeArray SamplerState SamplerComparisonState RaytracingAccelerationStructure RayDesc RayQuery InputPatch OutputPatch`;

const split = (text: string) => text.split(/\s+/);
const asSet = (words: string[]) => Object.fromEntries(words.map((word) => [word, true]));
const sizes = ["1", "2", "3", "4"];
const shapes = ["", ...sizes, ...sizes.flatMap((rows) => sizes.map((columns) => `${rows}x${columns}`))];

const language = StreamLanguage.define(clike({
  name: "hlsl",
  keywords: asSet(split(keywords)),
  blockKeywords: asSet(split("case cbuffer do else for if struct switch while")),
  atoms: asSet(["true", "false"]),
  types: asSet([
    ...split(scalars).flatMap((scalar) => shapes.map((shape) => scalar + shape)),
    ...split(writable).flatMap((name) => [name, `RW${name}`, `RasterizerOrdered${name}`]),
    ...split(otherTypes),
  ]),
  hooks: { "#": (stream: { match(pattern: RegExp): unknown }) => (stream.match(/\s*\w*/) ? "meta" : false) },
}));

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: [tags.number, tags.atom, tags.string], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--faint)" },
]);

export const hlsl = [language, syntaxHighlighting(colours)];
