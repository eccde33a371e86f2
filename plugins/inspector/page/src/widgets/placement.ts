const MARGIN = 6;

/** Puts a fixed element below its anchor, or above it if there is no room. */
export function placeNear(element: HTMLElement, anchor: Element) {
  const box = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = element;
  const fitsBelow = box.bottom + height + 2 * MARGIN <= innerHeight;
  const top = fitsBelow ? box.bottom + MARGIN : box.top - height - MARGIN;
  element.style.top = `${Math.max(MARGIN, top)}px`;
  element.style.left = `${Math.max(MARGIN, Math.min(box.left, innerWidth - width - MARGIN))}px`;
}
