/**
 * Props for a long list of links. The arrow keys, Home and End move among them, and Tab leaves the
 * list at once.
 */
export function rovingLinks(selector: string) {
  const onKeyDown = (event: KeyboardEvent) => {
    const links = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
    const here = links.indexOf(event.target as HTMLElement);
    const moves = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: links.length - 1 };
    if (here < 0) return;
    if (event.key === "Tab") {
      links.forEach((link, index) => (link.tabIndex = index === here ? 0 : -1));
      setTimeout(() => links.forEach((link) => link.removeAttribute("tabindex")));
    } else if (event.key in moves) {
      event.preventDefault();
      links[moves[event.key as keyof typeof moves]]?.focus();
    }
  };
  return { onKeyDown };
}
