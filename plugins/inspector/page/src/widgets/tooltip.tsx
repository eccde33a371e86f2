import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { placeNear } from "./placement";

const DELAY_MILLISECONDS = 450;

/** Shows the `data-tip` of what the pointer is on, or of what the keyboard has reached. */
export function Tooltip() {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const bubble = useRef<HTMLDivElement>(null);

  useEffect(() => {
    let timer = 0;
    const hide = () => {
      clearTimeout(timer);
      setAnchor(null);
    };
    const showSoon = (element: HTMLElement | null | undefined) => {
      hide();
      if (element) timer = window.setTimeout(() => setAnchor(element), DELAY_MILLISECONDS);
    };
    const tipOf = (event: Event) => (event.target as Element).closest<HTMLElement>("[data-tip]");
    const labelOf = (event: Event) =>
      (event.target as Element).closest(".row")?.querySelector<HTMLElement>(".name[data-tip]");

    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("pointerover", (event) => showSoon(tipOf(event)), options);
    addEventListener(
      "keyup",
      (event) => {
        if (event.key === "Tab") showSoon(tipOf(event) ?? labelOf(event));
      },
      options,
    );
    for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, hide, options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (anchor && bubble.current) placeNear(bubble.current, anchor);
  }, [anchor]);

  return (
    anchor?.isConnected && (
      <div class="tooltip" role="tooltip" ref={bubble}>
        {anchor.dataset.tip}
      </div>
    )
  );
}
