// This holds the state, and connects the controls, the editor, the engine and the views.
import { byId, paragraphs } from "./dom";
import { withLastGood } from "./draft";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { examples, firstExample } from "./examples";
import { fromDrop, fromInput, stateOf } from "./files";
import { Layout } from "./layout";
import { maxEditedSize, megabyte, Refusal } from "./limits";
import { type Finding, languages, type Picture, type Position, type Response, type Settings, views, vulkanLayouts } from "./protocol";
import { drawFindings, drawSection, positionText } from "./reports";
import { decodeText, encodeText, fromFragment, oneOf, type State, toFragment } from "./state";

const box = (id: string) => byId(id, HTMLElement);
const input = (id: string) => byId(id, HTMLInputElement);
const select = (id: string) => byId(id, HTMLSelectElement);

let state = firstExample();
/** This counts changes of the state, to tell whether a response is about the current one. */
let revision = 0;
let messageTimer = 0;
let findings: Finding[] = [];
let members: Position[] = [];
let lastGoodPictures: Picture[] = [];
let filesRead: string[] = [];
/** These are the notes of each view's last good picture. */
let notes: Partial<Record<Settings["view"], string[]>> = {};

const engine = new Engine();

const editor = new Editor(box("editor"), {
  changed(text) {
    state.files.set(state.open, encodeText(text));
    update();
  },
  refused: say,
  pointed(member) {
    layout.lightMember(member);
    showDetail(member === undefined ? [] : layout.describeMember(member));
    queueMicrotask(() => editor.light(member === undefined ? [] : [member])); // The editor may be in the middle of an update.
  },
  describe: (member) => layout.describeMember(member),
});

const layout: Layout = new Layout(box("pictures"), {
  pointed(cell, description) {
    editor.light(cell?.members ?? []);
    showDetail(description);
  },
  chosen: (member) => reveal(members[member] ?? {}),
  reorder,
});

/** Setting the same text again would make the browser lay it out again. */
function setText(id: string, text: string): void {
  if (box(id).textContent !== text) box(id).textContent = text;
}

function say(message: string): void {
  setText("message", message);
  clearTimeout(messageTimer);
  if (message) messageTimer = setTimeout(() => say(""), 8000);
}

function showDetail(lines: string[]): void {
  setText("detail", lines[0] ?? "");
}

/** This runs work that may refuse what the user gave it. */
function attempt(work: Promise<void>): void {
  work.catch((error: unknown) => say(error instanceof Refusal ? error.message : `That did not work: ${String(error)}`));
}

function settings(): Settings {
  const { main, flags, types, vulkan, view, language, compact } = state;
  return { main, flags, types, vulkan, view, language, compact };
}

function update(): void {
  const [asked, { view }, files] = [++revision, state, state.files];
  say("");
  box("results").ariaBusy = "true";
  engine.submit(files, settings(), (response) => {
    if (files === state.files) show(response, view, asked === revision);
  });
}

/** Positions are used only if the response is current. An older one is still drawn, so that typing shows progress. */
function show(response: Response, view: Settings["view"], isCurrent: boolean): void {
  const isDraft = response.failed && Boolean(response.pictures ?? (view in notes ? undefined : response.sections));
  if (!response.failed) notes[view] = response.notes;
  if (!response.failed || isDraft) {
    if (view === "interface") box("sections").replaceChildren(...(response.sections ?? []).map(drawSection));
    if (view === "code") box("source").textContent = response.code ?? "";
    if (view === "layout") showPictures(response, isCurrent);
  }
  if (!isCurrent) return;
  [findings, filesRead] = [response.findings ?? [], response.read ?? []];
  editor.setFindings(findings);
  box("notes").replaceChildren(...paragraphs("note", isDraft ? response.notes : notes[view]));
  if (view === "findings") box("list").replaceChildren(drawFindings(findings, reveal));
  setText("count", findings.length > 0 ? String(findings.length) : "");
  const cause = findings.find((finding) => finding.severity === "error");
  box("count").className = cause ? "error" : "warning";
  const reason = [positionText(cause?.position), cause?.message].filter(Boolean).join(": ");
  const hasOld = isDraft ? view === "layout" && box("pictures").querySelector(".old") !== null : view in notes;
  const draftNote = isDraft && "This is what was understood, so buffers and their last members may be missing.";
  const oldNote = hasOld && "What is dimmed is the last good result.";
  setText("stale", !response.failed || view === "findings" ? "" : [draftNote, oldNote, reason].filter(Boolean).join(" "));
  box("results").classList.toggle("stale", response.failed && !isDraft);
  box("results").ariaBusy = "false";
}

function showPictures(response: Response, isCurrent: boolean): void {
  if (!response.failed) lastGoodPictures = response.pictures ?? [];
  const { pictures, kept } = withLastGood(response.pictures ?? [], response.failed ? lastGoodPictures : []);
  layout.show(pictures, kept);
  members = response.members ?? [];
  editor.setMembers(isCurrent ? members : []);
}

function reorder(id: number): void {
  if (box("results").ariaBusy === "true") return; // The button is of an older text.
  const asked = revision;
  engine.submit(state.files, { ...settings(), reorder: id }, ({ edit, notes: reasons }) => {
    if (asked !== revision) return;
    if (edit) {
      openFile(edit.file);
      editor.replace(edit.text);
    } else {
      say(reasons?.[0] ?? "Fix the errors first.");
    }
  });
}

function openFile(name: string, force = false): void {
  const data = state.files.get(name);
  if (!data || (name === state.open && !force)) return;
  select("open").value = state.open = name;
  const tooLong = data.length > maxEditedSize;
  const note = tooLong ? `This file is read, but only up to ${maxEditedSize / megabyte} MB can be edited here.` : "This is a compiled file, so it has no text to edit.";
  editor.open(name, tooLong ? undefined : decodeText(data), note);
  editor.setMembers(members);
  editor.setFindings(findings);
}

function reveal(position: Position): void {
  openFile(position.file ?? "");
  editor.reveal(position);
}

function showView(view: Settings["view"]): void {
  state.view = view;
  for (const other of views) {
    const tab = box(`${other}-tab`);
    [tab.ariaSelected, tab.tabIndex, box(other).hidden] = [String(other === view), other === view ? 0 : -1, other !== view];
  }
  box("notes").replaceChildren();
  update();
}

/** This forgets the old pictures, which are of another shader. */
function clearResults(): void {
  [findings, members, lastGoodPictures, notes] = [[], [], [], {}];
  layout.show([]);
  for (const id of ["sections", "source", "list", "detail"]) box(id).replaceChildren();
}

function load(next: State): void {
  state = next;
  clearResults();
  for (const id of ["main", "open"]) select(id).replaceChildren(...[...state.files.keys()].map((name) => new Option(name, name)));
  box("file-choice").hidden = state.files.size === 1;
  [select("main").value, select("vulkan").value, select("language").value] = [state.main, state.vulkan, state.language];
  [input("flags").value, input("types").value, input("compact").checked] = [state.flags, state.types, state.compact];
  openFile(state.open, true);
  showView(state.view);
}

async function copy(text: string, done: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  say(done);
}

async function share(): Promise<void> {
  const needed = new Map([...state.files].filter(([name]) => name === state.main || name === state.open || filesRead.includes(name)));
  const whole = await toFragment(state);
  const fragment = whole ?? (await toFragment({ ...state, files: needed }));
  if (!fragment) throw new Refusal("These files are too large for a link.");
  history.replaceState(null, "", fragment);
  const done = whole ? "The link is copied. It holds the files themselves." : "The link is copied. It holds only the files that this shader reads.";
  await copy(location.href, done).catch(() => say("The link is in the address bar."));
}

async function followLink(): Promise<void> {
  if (location.hash) load(await fromFragment(location.hash));
}

function readControls(): void {
  [state.flags, state.types, state.compact] = [input("flags").value, input("types").value, input("compact").checked];
  [state.vulkan, state.language] = [oneOf(vulkanLayouts, select("vulkan").value), oneOf(languages, select("language").value)];
  update();
}

for (const id of ["flags", "types", "vulkan", "language", "compact"]) box(id).oninput = readControls;
select("open").onchange = () => openFile(select("open").value);
select("main").onchange = () => {
  state.main = select("main").value;
  clearResults();
  openFile(state.main);
  update();
};

select("examples").append(...[...examples.keys()].map((name) => new Option(name)));
select("examples").onchange = () => {
  const example = examples.get(select("examples").value);
  if (example) load(example());
};

views.forEach((view, index) => {
  box(`${view}-tab`).onclick = () => showView(view);
  box(`${view}-tab`).onkeydown = ({ key }) => {
    const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
    const next = views.at((index + step) % views.length);
    if (step === 0 || !next) return;
    showView(next);
    box(`${next}-tab`).focus();
  };
});

for (const kind of ["files", "folder"]) {
  const picker = input(`${kind}-picker`);
  box(`open-${kind}`).onclick = () => picker.click();
  picker.onchange = () => {
    attempt(stateOf(fromInput(picker.files)).then(load));
    picker.value = "";
  };
}
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  attempt(fromDrop(event.dataTransfer).then(stateOf).then(load));
};

box("share").onclick = () => attempt(share());
box("copy").onclick = () => attempt(copy(box("source").textContent, "The code is copied."));
box("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
onhashchange = () => attempt(followLink());

load(state);
attempt(followLink());
