/** Strokes on a 16 by 16 grid. */
const ICONS = {
  add: "M8 3v10M3 8h10",
  archetypes: "M2 5l6-3 6 3-6 3zM2 8l6 3 6-3M2 11l6 3 6-3",
  close: "M4 4l8 8M12 4l-8 8",
  content: "M3.5 1.5h6l3 3v10h-9zM6 8h4M6 11h4",
  down: "M8 3v10M4 9l4 4 4-4",
  duplicate: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  entities: "M6 4h8M6 8h8M6 12h8M2.5 4h.1M2.5 8h.1M2.5 12h.1",
  expand: "M4 6l4 4 4-4",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  functions: "M12 2.5c-3-1-3.5 1-4 5.5s-1 6.5-4 5.5M5 7h6",
  keel: "M8 1v9M8 2l5 6H8M2 10h12l-3 3H9l-1 2-1-2H5z",
  left: "M10 4L6 8l4 4",
  link: "M5 11l6-6M6 5h5v5",
  log: "M2 2.5h12v11H2zM4.5 6l2 2-2 2M8.5 10.5h3",
  map: "M2 4l4-2 4 2 4-2v10l-4 2-4-2-4 2zM6 2v10M10 4v10",
  minus: "M3 8h10",
  modules: "M2 2h5v5H2zM9 2h5v5H9zM2 9h5v5H2zM11.5 9v5M9 11.5h5",
  objects: "M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7",
  pause: "M5.5 3v10M10.5 3v10",
  play: "M4.5 2.5v11l9-5.5z",
  processors: "M2 3.5h6M5 8h7M9 12.5h5",
  recipes: "M6 2h4M6.5 2v4.5L2.5 14h11l-4-7.5V2M4.5 10.5h7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  reset: "M3 2.5v3.5h3.5M3.3 6A5 5 0 113.5 10.5",
  rewind: "M8 4v8L2 8zM14 4v8L8 8z",
  right: "M6 4l4 4-4 4",
  snapshot: "M1.5 4.5h3l1-2h5l1 2h3v9h-13zM8 6.5a2.2 2.2 0 100 4.4 2.2 2.2 0 000-4.4",
  statetree: "M2 2h6v3H2zM9 6.5h5v3H9zM9 11.5h5v3H9zM5 5v8h4M5 8h4",
  step: "M3 3v10l7-5zM13 3v10",
  subsystems: "M4 4h8v8H4zM6.5 1.5V4M9.5 1.5V4M6.5 12v2.5M9.5 12v2.5M1.5 8H4M12 8h2.5",
  theme: "M13.5 9.5A6 6 0 116.5 2.2a5 5 0 007 7.3",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}
