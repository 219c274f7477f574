// These draw the views that are lists and tables.
import { button, element } from "./dom";
import type { Finding, Position, Section } from "./protocol";

export function positionText({ file, line, column }: Position = {}): string {
  return [file, line, column].filter(Boolean).join(":");
}

export function drawFindings(findings: Finding[], reveal: (position: Position) => void): HTMLElement {
  if (findings.length === 0) return element("p", "note", "There are no findings.");
  const link = (position?: Position) => (position?.line ? [button("link", positionText(position), () => reveal(position)), " "] : []);
  return element("ul", "findings", ...findings.map((finding) => element("li", finding.severity,
    element("p", "", ...link(finding.position), element("b", "", `${finding.severity}: `), `${finding.message} `, element("code", "", finding.code)),
    ...(finding.notes ?? []).map((note) => element("p", "note", ...link(note.position), note.message)),
    ...(finding.fix ? [element("p", "note", `Fix: ${finding.fix}`)] : []),
  )));
}

export function drawSection({ title, details, headings, rows }: Section): HTMLElement {
  const columns = (headings ?? [])
    .map((heading, index) => ({ index, name: heading.replace(">", ""), style: heading.startsWith(">") ? "number" : "" }))
    .filter(({ index }) => rows?.some((row) => row[index]));
  const table = element("table", "",
    element("thead", "", element("tr", "", ...columns.map(({ name, style }) => element("th", style, name)))),
    element("tbody", "", ...(rows ?? []).map((row) => element("tr", "", ...columns.map(({ index, style }) => element("td", style, row[index] ?? ""))))),
  );
  return element("section", "report", element("h2", "", title, element("small", "", details)), element("div", "scrolls", table));
}
