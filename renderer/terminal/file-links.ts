import type { IBufferCellPosition, ILink, ILinkProvider, Terminal } from "@xterm/xterm";
import { openFile } from "../files/open.ts";
import { referencesIn } from "../files/references.ts";

/** How many rows a wrapped line is followed each way. */
const REACH = 4;

/** Makes each `file:line` a link. As with addresses, a plain click only focuses or selects. */
export function fileLinks(terminal: Terminal, hints: Pick<ILink, "hover" | "leave">): ILinkProvider {
  return {
    provideLinks(row, answer) {
      const { text, cells } = lineAround(terminal, row - 1);
      const links = referencesIn(text).map(
        (reference): ILink => ({
          ...hints,
          text: text.slice(reference.start, reference.end),
          range: {
            start: cells[reference.start] as IBufferCellPosition,
            end: cells[reference.end - 1] as IBufferCellPosition,
          },
          activate: (event) => (event.ctrlKey || event.metaKey) && openFile(reference),
        }),
      );
      answer(links);
    },
  };
}

/** The text of a line that may wrap, and the cell of each of its code units: a wide letter takes two cells. */
function lineAround({ buffer: { active }, cols }: Terminal, row: number) {
  let first = row;
  while (first > row - REACH && active.getLine(first)?.isWrapped) first--;
  let text = "";
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= row + REACH && (y === first || active.getLine(y)?.isWrapped); y++) {
    const line = active.getLine(y);
    for (let x = 0; x < cols; x++) {
      const cell = line?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || " ";
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}
