import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { element, paragraphs } from "./dom";
import { hlsl } from "./hlsl";
import { maxEditedSize, megabyte } from "./limits";
import type { Finding, Position } from "./protocol";
import { encodeText } from "./state";

export interface EditorEvents {
  changed(text: string): void;
  refused(message: string): void;
  /** The mouse or the cursor is on the member with this index, or on none. */
  pointed(member: number | undefined): void;
  describe(member: number): string[];
}

interface Range {
  from: number;
  to: number;
}

const setLit = StateEffect.define<Range[]>();
const litMark = Decoration.mark({ class: "lit" });
const litField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.find((e) => e.is(setLit));
    return effect ? Decoration.set(effect.value.map(({ from, to }) => litMark.range(from, to)), true) : marks.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** An Editor shows one file, with the findings and the members that are in it. */
export class Editor {
  private readonly view: EditorView;
  private file = "";
  /** This is where the drawn members are declared in this file, by their index. It follows edits. */
  private members = new Map<number, Range>();

  constructor(parent: HTMLElement, private readonly events: EditorEvents) {
    this.view = new EditorView({ parent });
  }

  /** Without text, it shows the note instead and cannot be edited. */
  open(file: string, text: string | undefined, note: string): void {
    [this.file, this.members] = [file, new Map<number, Range>()];
    const extensions = text === undefined ? [EditorState.readOnly.of(true), EditorView.lineWrapping] : this.extensions();
    const label = EditorView.contentAttributes.of({ "aria-label": `The text of ${file}` });
    this.view.setState(EditorState.create({ doc: text ?? note, extensions: [extensions, label] }));
  }

  private extensions(): Extension {
    const pointAt = (offset: number | null) => this.events.pointed(this.memberAt(offset)?.[0]);
    return [
      lineNumbers(), lintGutter(), history(), indentOnInput(), indentUnit.of("    "), bracketMatching(), hlsl, litField,
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]), // Tab is left to move the focus.
      EditorState.changeFilter.of(({ newDoc }) => {
        if (newDoc.length > maxEditedSize) this.events.refused(`That would make the text longer than ${maxEditedSize / megabyte} MB, which is the limit here.`);
        return newDoc.length <= maxEditedSize;
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          for (const range of this.members.values()) [range.from, range.to] = [update.changes.mapPos(range.from), update.changes.mapPos(range.to)];
          this.events.changed(update.state.doc.toString());
        } else if (update.selectionSet) {
          pointAt(update.state.selection.main.head);
        }
      }),
      EditorView.domEventHandlers({
        mousemove: (event, view) => pointAt(view.posAtCoords(event)),
        mouseleave: () => pointAt(null),
        drop: (event) => event.dataTransfer?.types.includes("Files"), // The page opens them.
      }),
      hoverTooltip((_, offset) => {
        const found = this.memberAt(offset);
        return found ? {
          pos: found[1].from, end: found[1].to, above: true,
          create: () => ({ dom: element("div", "offsets", ...paragraphs("", this.events.describe(found[0]))) }),
        } : null;
      }, { hoverTime: 150, hideOnChange: true }),
    ];
  }

  private memberAt(offset: number | null): [number, Range] | undefined {
    return offset === null ? undefined : [...this.members].find(([, { from, to }]) => from <= offset && offset <= to);
  }

  /** This gives the word at a position, or undefined if that is not in the open text. */
  private rangeOf({ file, line = 0, column = 1 }: Position = {}): Range | undefined {
    const { doc, readOnly } = this.view.state;
    if (file !== this.file || readOnly || line < 1 || line > doc.lines) return undefined;
    const { from, text } = doc.line(line);
    const start = text.slice(0, column - 1);
    const before = /[^\t -~]/.test(start) ? new TextDecoder().decode(encodeText(start).subarray(0, column - 1)).length : start.length;
    return { from: from + before, to: from + before + (/^(\w+|.)/u.exec(text.slice(before, before + 200))?.[0].length ?? 0) };
  }

  setMembers(positions: Position[]): void {
    this.members = new Map();
    positions.forEach((position, index) => {
      const range = this.rangeOf(position);
      if (range) this.members.set(index, range);
    });
  }

  setFindings(findings: Finding[]): void {
    const marks = findings.flatMap(({ position, severity, message, fix, code }): Diagnostic[] => {
      const range = this.rangeOf(position);
      return range ? [{ ...range, severity, source: code, message: fix ? `${message}\nFix: ${fix}` : message }] : [];
    });
    if (marks.length + diagnosticCount(this.view.state) > 0) this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  light(members: number[]): void {
    const ranges = members.flatMap((index) => this.members.get(index) ?? []).filter(({ from, to }) => from < to);
    if (ranges.length > 0 || this.view.state.field(litField, false)?.size) this.view.dispatch({ effects: setLit.of(ranges) });
  }

  reveal(position: Position): void {
    const range = this.rangeOf(position);
    if (!range) return;
    this.view.dispatch({ selection: { anchor: range.from, head: range.to }, effects: EditorView.scrollIntoView(range.from, { y: "center" }) });
    this.view.focus();
  }

  /** This changes only what differs, as one step that can be undone. */
  replace(text: string): void {
    const old = this.view.state.doc.toString();
    let [same, tail] = [0, 0];
    while (same < old.length && old[same] === text[same]) same++;
    while (tail < Math.min(old.length, text.length) - same && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: same, to: old.length - tail, insert: text.slice(same, text.length - tail) },
      selection: { anchor: same }, scrollIntoView: true, userEvent: "reorder",
    });
    this.view.focus();
  }
}
