import type { Arrow, Box, Picture } from './picture.ts';

/** Leaves out each plain arrow whose ends a longer path already orders. Refreshes and cycles are all kept. */
export function withoutImpliedArrows({ boxes, arrows }: Picture): Picture {
  const outgoing = new Map(boxes.map((box) => [box, new Set<Arrow>()]));
  for (const arrow of arrows) if (arrow.kind !== 'contains') outgoing.get(arrow.from)!.add(arrow);
  const isImplied = (arrow: Arrow): boolean => {
    const reached = new Set<Box>([arrow.from]);
    for (const box of reached) {
      for (const other of outgoing.get(box)!) if (other !== arrow) reached.add(other.to);
      if (reached.has(arrow.to)) return outgoing.get(arrow.from)!.delete(arrow);
    }
    return false;
  };
  return { boxes, arrows: arrows.filter((arrow) => arrow.kind !== 'before' || arrow.inCycle || !isImplied(arrow)) };
}
