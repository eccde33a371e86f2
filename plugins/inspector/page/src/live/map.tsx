import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Answers } from "../api/answers";
import { causeOf, get } from "../api/client";
import { asObject } from "../api/json";
import { formatCount } from "../format";
import { announce } from "../state/notices";
import { useQuery } from "../state/query";
import { gamesFirst, shortName } from "../state/reflection";
import { go, linkHere, route } from "../state/route";
import { gameStamp, status } from "../state/session";
import { theme } from "../state/theme";
import { Button } from "../widgets/button";
import { Loaded, ViewHeader } from "../widgets/layout";
import { EntityFilter, filterParameters } from "./entity_filter";
import {
  type Camera,
  cameraFitting,
  COLOR_COUNT,
  decodePoints,
  drawMap,
  type Point,
  type Size,
  toWorld,
  zoomed,
} from "./map_drawing";

const MOST_POINTS = 10_000;
const PICK_PIXELS = 24;
const DRAG_PIXELS = 4;
const PAN_PIXELS = 40;
const ZOOM_STEP = 1.5;

type Sample = Answers["map"] & { selected?: Point };

async function positionOf(target: string | undefined): Promise<Point | undefined> {
  if (!target?.startsWith("entity:")) return undefined;
  const path = JSON.stringify([status.peek()?.position]);
  const live = await get("value", { target, path }).catch(() => undefined);
  return live && { x: Number(asObject(live.value).x), y: Number(asObject(live.value).y) };
}

export function MapView() {
  const filter = filterParameters();
  const { select } = route.value.parameters;
  const ask = async () => {
    const [map, selected] = await Promise.all([
      get("map", { ...filter, limit: MOST_POINTS }),
      positionOf(select),
    ]);
    return { ...map, selected };
  };
  const query = useQuery(JSON.stringify([filter, select]), ask, { stamp: gameStamp, rest: 200 });
  const { count = 0, total = 0 } = query.answer ?? {};
  return (
    <>
      <ViewHeader title="Map">
        <EntityFilter />
        <span class="subtitle end">
          {count < total && `A sample of ${formatCount(count)} of `}
          {formatCount(total)} entities
        </span>
      </ViewHeader>
      <Loaded query={query}>{(sample) => <MapCanvas sample={sample} />}</Loaded>
    </>
  );
}

/** An archetype keeps its colour while others come and go. */
function useColors(groups: Sample["groups"]): number[] {
  const known = useMemo(() => new Map<string, number>(), []);
  return groups.map(({ types }) => {
    const color = known.get(types.join()) ?? known.size % COLOR_COUNT;
    known.set(types.join(), color);
    return color;
  });
}

function useSize(element: { current: HTMLElement | null }): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = () =>
      setSize({
        width: element.current?.clientWidth ?? 0,
        height: element.current?.clientHeight ?? 0,
      });
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

function MapCanvas({ sample }: { sample: Sample }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [chosenCamera, setCamera] = useState<Camera | null>(null);
  const drag = useRef<{ start: Point; camera: Camera; hasMoved: boolean }>(null);
  const camera = chosenCamera ?? cameraFitting(sample.bounds, size);
  const points = useMemo(() => decodePoints(sample.points), [sample.points]);
  const colors = useColors(sample.groups);

  useEffect(() => {
    if (canvas.current) drawMap(canvas.current, size, camera, { ...sample, points, colors });
  }, [sample, chosenCamera, size, theme.value]);

  const pick = ({ x, y }: Point, pixels: number) =>
    get("pick", { ...filterParameters(), x, y, radius: pixels / camera.scale }).then(
      ({ target }) =>
        target ? go(linkHere({ select: target })) : announce("No entity is near there."),
      (error: unknown) => announce(causeOf(error), true),
    );
  const pointAt = (event: MouseEvent) =>
    toWorld({ x: event.offsetX, y: event.offsetY }, camera, size);
  const pan = (from: Camera, x: number, y: number) =>
    setCamera({ ...from, x: from.x + x / from.scale, y: from.y + y / from.scale });

  const onPointerDown = (event: PointerEvent) => {
    canvas.current?.setPointerCapture(event.pointerId);
    drag.current = { start: { x: event.clientX, y: event.clientY }, camera, hasMoved: false };
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!drag.current) return;
    const [x, y] = [drag.current.start.x - event.clientX, drag.current.start.y - event.clientY];
    drag.current.hasMoved ||= Math.hypot(x, y) > DRAG_PIXELS;
    if (drag.current.hasMoved) pan(drag.current.camera, x, y);
  };
  const onPointerUp = (event: PointerEvent) => {
    if (drag.current?.hasMoved === false) void pick(pointAt(event), PICK_PIXELS);
    drag.current = null;
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    setCamera(zoomed(camera, Math.exp(-event.deltaY / 400), pointAt(event)));
  };
  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: () => pan(camera, -PAN_PIXELS, 0),
    ArrowRight: () => pan(camera, PAN_PIXELS, 0),
    ArrowUp: () => pan(camera, 0, -PAN_PIXELS),
    ArrowDown: () => pan(camera, 0, PAN_PIXELS),
    "+": () => setCamera(zoomed(camera, ZOOM_STEP)),
    "-": () => setCamera(zoomed(camera, 1 / ZOOM_STEP)),
    "0": () => setCamera(null),
    Enter: () => void pick(camera, size.width),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  return (
    <div class="map">
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label="Map"
        aria-description="Arrows pan, plus and minus zoom, 0 fits all, and Enter selects the entity nearest to the middle."
        {...{ onPointerDown, onPointerMove, onPointerUp, onWheel, onKeyDown }}
      />
      <span class="crosshair" />
      <Legend groups={sample.groups} colors={colors} />
      <div class="overlay zoom">
        <Button icon="add" label="Zoom in" onPress={() => keys["+"]?.()} />
        <Button icon="minus" label="Zoom out" onPress={() => keys["-"]?.()} />
        <Button icon="fit" label="Fit all entities" onPress={() => setCamera(null)} />
      </div>
    </div>
  );
}

/** Names each of the largest groups by its types, starting with those that set it apart. */
function Legend({ groups, colors }: { groups: Sample["groups"]; colors: number[] }) {
  const spread = (name: string) => groups.filter((group) => group.types.includes(name)).length;
  const rarestFirst = (types: string[]) =>
    gamesFirst(types).sort((left, right) => spread(left) - spread(right));
  const entries = groups
    .map((group, index) => ({ ...group, color: colors[index] ?? 0 }))
    .sort((left, right) => right.count - left.count);
  return (
    <ul class="overlay legend" aria-label="Legend">
      {entries.slice(0, COLOR_COUNT).map(({ types, count, color }) => (
        <li data-tip={types.map(shortName).join(", ")}>
          <i style={{ background: `var(--series-${color})` }} />
          <span>{rarestFirst(types).map(shortName).join(", ")}</span>
          <small>{formatCount(count)}</small>
        </li>
      ))}
    </ul>
  );
}
