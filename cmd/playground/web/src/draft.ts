// This chooses what to draw while the text has an error.
import type { Cell, Picture } from "./protocol";

/** This gives a picture's cells in the order in which they are drawn. */
export function cellsOf({ sides }: Pick<Picture, "sides">): Cell[] {
  return sides.flatMap((side) => (side.rows ?? []).flatMap((row) => row.cells));
}

function valueCount(picture: Picture): number {
  return new Set(cellsOf(picture).filter((cell) => !cell.padding).map((cell) => cell.path)).size;
}

/** The places of an older picture's members and orders are of an older text. */
function outdated(picture: Picture): Picture {
  const copy = structuredClone({ ...picture, orders: picture.orders?.map(({ summary, names }) => ({ summary, names })) });
  for (const cell of cellsOf(copy)) delete cell.members;
  return copy;
}

/**
 * This gives the buffers that were understood, with the last good picture of each one that
 * the error hides or cuts short. Pictures that have no buffer in common are of another shader.
 */
export function withLastGood(understood: Picture[], lastGood: Picture[]): { pictures: Picture[]; kept: Set<Picture> } {
  const [pictures, kept] = [[...understood], new Set<Picture>()];
  const names = new Set(understood.map(({ name }) => name));
  if (!lastGood.some(({ name }) => names.has(name))) return { pictures, kept };
  let next = 0;
  for (const old of lastGood) {
    const index = pictures.findIndex(({ name }) => name === old.name);
    const current = pictures[index];
    if (current) next = index;
    if (!current || valueCount(current) < valueCount(old)) {
      const copy = outdated(old);
      kept.add(copy);
      pictures.splice(next, current ? 1 : 0, copy);
    }
    next++;
  }
  return { pictures, kept };
}
