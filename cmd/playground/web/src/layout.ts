// This draws buffers as rows of 16 bytes.
import { button, element, paragraphs } from "./dom";
import { cellsOf } from "./draft";
import type { Cell, Picture, Side } from "./protocol";

export interface LayoutEvents {
  /** The mouse or the focus is on a cell, or on none. */
  pointed(cell: Cell | undefined, description: string[]): void;
  chosen(member: number): void;
  reorder(id: number): void;
}

interface DrawnCell {
  cell: Cell;
  side: Side;
  element: HTMLElement;
}

interface DrawnPicture {
  picture: Picture;
  element: HTMLElement;
  cells: DrawnCell[];
}

const targetNames = { direct3d: "Direct3D", vulkan: "Vulkan" };
const colourCount = 8;

function place({ cell, side }: DrawnCell): string {
  return `${targetNames[side.target]}: offset ${cell.offset}, ${cell.size} bytes`;
}

function describe(cells: DrawnCell[]): string {
  const first = cells[0]?.cell;
  const heading = [first?.type, first?.path, first?.unused && "(never read)"].filter(Boolean).join(" ");
  const firstOfEachSide = cells.filter((drawn, i) => cells[i - 1]?.side !== drawn.side);
  return [heading, ...firstOfEachSide.map(place)].join(" · ");
}

/** This leaves out the numbers of members and orders, which an edit to any earlier buffer changes. */
function appearance({ title, notes, sides, orders }: Picture): string {
  const cell = (c: Cell) => [c.width, c.offset, c.size, c.path, c.type, c.colour, c.padding, c.unused, c.moved];
  const drawnSides = sides.map(({ target, totals, rows }) => [target, totals, rows?.map(({ offset, fold, cells }) => [offset, fold, cells.map(cell)])]);
  return JSON.stringify([title, notes, drawnSides, orders?.map(({ id, summary, names }) => [Boolean(id), summary, names])]);
}

export class Layout {
  /** A picture is known by its appearance, so that one that an edit did not change is not drawn again. */
  private pictures = new Map<string, DrawnPicture>();
  private lit: HTMLElement[] = [];

  constructor(private readonly parent: HTMLElement, private readonly events: LayoutEvents) {}

  /** Those of the pictures that are in old are dimmed. */
  show(pictures: Picture[], old = new Set<Picture>()): void {
    this.light([]);
    const previous = this.pictures;
    this.pictures = new Map();
    for (const picture of pictures) {
      let key = appearance(picture);
      while (this.pictures.has(key)) key += "+";
      const drawn = previous.get(key) ?? this.draw(picture);
      const cells = cellsOf(picture);
      drawn.picture = picture;
      drawn.cells.forEach((own, i) => (own.cell = cells[i] ?? own.cell));
      drawn.element.classList.toggle("old", old.has(picture));
      this.pictures.set(key, drawn);
    }
    for (const [key, drawn] of previous) if (!this.pictures.has(key)) drawn.element.remove();
    [...this.pictures.values()].forEach((drawn, i) => {
      if (this.parent.children[i] !== drawn.element) this.parent.insertBefore(drawn.element, this.parent.children[i] ?? null);
    });
  }

  /** This gives a line for each of the first few buffers that have the member. */
  describeMember(member: number): string[] {
    return [...this.pictures.values()].flatMap(({ picture: { title }, cells }) => {
      const own = cells.filter(({ cell }) => cell.members?.includes(member));
      const [first] = own;
      return first ? [`${title}: ${describe(own.filter(({ cell }) => cell.path === first.cell.path))}`] : [];
    }).slice(0, 4);
  }

  lightMember(member: number | undefined): void {
    const cells = member === undefined ? [] : [...this.pictures.values()].flatMap((drawn) => drawn.cells.filter(({ cell }) => cell.members?.includes(member)));
    this.light(cells);
  }

  private light(cells: DrawnCell[]): void {
    for (const lit of this.lit) lit.classList.remove("lit");
    this.lit = cells.map((drawn) => drawn.element);
    for (const lit of this.lit) lit.classList.add("lit");
  }

  private draw(picture: Picture): DrawnPicture {
    const cells: DrawnCell[] = [];
    const sides = element("div", "sides", ...picture.sides.map((side) => this.drawSide(side, cells)));
    const orders = (picture.orders ?? []).map(({ id, summary, names }, i) => {
      const advice = element("p", "order", element("span", "", `${summary}: `, element("code", "", names.join(", "))));
      if (id) advice.append(button("", "Apply", () => this.events.reorder(drawn.picture.orders?.[i]?.id ?? id)));
      return advice;
    });
    const section = element("section", "picture", element("h2", "", picture.title), sides, ...paragraphs("difference", picture.notes), ...orders);
    const drawn: DrawnPicture = { picture, element: section, cells };
    return drawn;
  }

  private drawSide(side: Side, all: DrawnCell[]): HTMLElement {
    const grid = element("div", "grid");
    const rows = (side.rows ?? []).map((row) => {
      grid.append(element("span", "offset", String(row.offset)));
      return row.cells.map((cell) => {
        const flags = (["padding", "unused", "moved"] as const).filter((flag) => cell[flag]).join(" ");
        const name = cell.width > 4 ? cell.path : cell.path.slice(cell.path.lastIndexOf(".") + 1); // A narrow cell has no room for the path.
        const label = row.fold ? [row.fold] : cell.padding ? [] : [name, element("small", "", cell.type ?? "")];
        const box = element("button", `cell colour${(cell.colour ?? 0) % colourCount} ${flags}${row.fold ? " fold" : ""}`, ...label);
        box.style.gridColumnEnd = `span ${cell.width}`;
        box.tabIndex = -1;
        const drawn = { cell, side, element: grid.appendChild(box) };
        box.ariaLabel = row.fold ?? describe([drawn]);
        all.push(drawn);
        return drawn;
      });
    });
    grid.role = "group";
    grid.ariaLabel = `${targetNames[side.target]} layout. Arrow keys move between members.`;
    this.listen(grid, rows, all);
    return element("div", "side", element("h3", "", targetNames[side.target], element("small", "", side.totals)), grid);
  }

  /** A grid is one stop for the Tab key, and the arrow keys move within it. */
  private listen(grid: HTMLElement, rows: DrawnCell[][], all: DrawnCell[]): void {
    const cells = rows.flat();
    const cellOf = (event: Event) => cells.find((drawn) => drawn.element.contains(event.target as Node));
    const point = (drawn: DrawnCell | undefined) => {
      const same = !drawn ? [] : drawn.cell.padding ? [drawn] : all.filter(({ cell }) => cell.path === drawn.cell.path);
      this.light(same);
      // A matrix has a cell for each of its vectors, which differ in their type's text.
      this.events.pointed(drawn?.cell, drawn ? [describe(same.filter(({ cell }) => cell.type === drawn.cell.type))] : []);
    };
    if (cells[0]) cells[0].element.tabIndex = 0;
    grid.onmouseover = (event) => point(cellOf(event));
    grid.onmouseleave = () => point(undefined);
    grid.addEventListener("focusin", (event) => point(cellOf(event)));
    grid.onclick = (event) => {
      const member = cellOf(event)?.cell.members?.[0];
      if (member !== undefined) this.events.chosen(member);
    };
    grid.onkeydown = (event) => {
      const from = cellOf(event);
      if (!from) return;
      const [index, row] = [cells.indexOf(from), rows.findIndex((line) => line.includes(from))];
      const moves: Record<string, DrawnCell | undefined> = {
        ArrowLeft: cells[index - 1], ArrowRight: cells[index + 1], ArrowUp: rows[row - 1]?.[0], ArrowDown: rows[row + 1]?.[0],
        Home: cells[0], End: cells.at(-1),
      };
      const to = moves[event.key];
      if (!to) return;
      event.preventDefault();
      [from.element.tabIndex, to.element.tabIndex] = [-1, 0];
      to.element.focus();
    };
  }
}
