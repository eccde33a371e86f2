import type { Answers, Bounds } from "../api/answers";

export interface Point {
  x: number;
  y: number;
}

/** The world's point in the middle of the canvas, and pixels for each unit. */
export interface Camera extends Point {
  scale: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Scene {
  groups: Answers["map"]["groups"];
  /** x, y, x, y… */
  points: Float32Array;
  colors: number[];
  selected?: Point;
}

export const COLOR_COUNT = 8;

const MARGIN = 48;
const LEAST_GRID_PIXELS = 70;

export function decodePoints(base64: string): Float32Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Float32Array(bytes.buffer);
}

export function cameraFitting(bounds: Bounds | null, { width, height }: Size): Camera {
  if (!bounds) return { x: 0, y: 0, scale: 10 };
  const scaleX = Math.max(1, width - 2 * MARGIN) / (bounds.max_x - bounds.min_x || 1);
  const scaleY = Math.max(1, height - 2 * MARGIN) / (bounds.max_y - bounds.min_y || 1);
  const [x, y] = [(bounds.min_x + bounds.max_x) / 2, (bounds.min_y + bounds.max_y) / 2];
  return { x, y, scale: Math.min(scaleX, scaleY) };
}

export function toWorld(pixel: Point, camera: Camera, { width, height }: Size): Point {
  return {
    x: camera.x + (pixel.x - width / 2) / camera.scale,
    y: camera.y + (pixel.y - height / 2) / camera.scale,
  };
}

/** Zooms so that `pivot` stays where it is on the canvas. */
export function zoomed(camera: Camera, factor: number, pivot: Point = camera): Camera {
  const scale = Math.min(1e5, Math.max(1e-5, camera.scale * factor));
  const shrink = camera.scale / scale;
  return {
    x: pivot.x + (camera.x - pivot.x) * shrink,
    y: pivot.y + (camera.y - pivot.y) * shrink,
    scale,
  };
}

interface Painter extends Size {
  context: CanvasRenderingContext2D;
  corner: Point;
  scale: number;
  themed: (variable: string) => string;
}

function drawGrid({ context, corner, scale, width, height, themed }: Painter) {
  const least = LEAST_GRID_PIXELS / scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const spacing = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
  const lines = (start: number, pixels: number) =>
    Array.from({ length: Math.ceil(pixels / scale / spacing) }, (_, index) => {
      const at = (Math.ceil(start / spacing) + index) * spacing;
      return { pixel: Math.round((at - start) * scale), label: String(Number(at.toPrecision(9))) };
    });
  const [columns, rows] = [lines(corner.x, width), lines(corner.y, height)];
  context.fillStyle = themed("grid");
  for (const { pixel } of columns) context.fillRect(pixel, 0, 1, height);
  for (const { pixel } of rows) context.fillRect(0, pixel, width, 1);
  context.fillStyle = themed("muted");
  context.font = `10px ${themed("code-font")}`;
  for (const { pixel, label } of columns) context.fillText(label, pixel + 4, 12);
  for (const { pixel, label } of rows) context.fillText(label, 4, pixel - 4);
}

function drawPoints(
  { context, corner, scale, themed }: Painter,
  { groups, points, colors }: Scene,
) {
  const size = Math.min(8, Math.max(points.length > 4000 ? 2.5 : 5, scale / 2));
  let next = 0;
  groups.forEach((group, index) => {
    context.fillStyle = themed(`series-${colors[index] ?? 0}`);
    for (const end = next + 2 * group.count; next < end; next += 2) {
      const x = ((points[next] ?? NaN) - corner.x) * scale;
      const y = ((points[next + 1] ?? NaN) - corner.y) * scale;
      context.fillRect(x - size / 2, y - size / 2, size, size);
    }
  });
}

function drawRing({ context, corner, scale, themed }: Painter, { x, y }: Point) {
  context.beginPath();
  context.arc((x - corner.x) * scale, (y - corner.y) * scale, 10, 0, 2 * Math.PI);
  for (const [color, width] of Object.entries({ surface: 6, text: 2 })) {
    context.strokeStyle = themed(color);
    context.lineWidth = width;
    context.stroke();
  }
}

export function drawMap(canvas: HTMLCanvasElement, size: Size, camera: Camera, scene: Scene) {
  canvas.width = size.width * devicePixelRatio;
  canvas.height = size.height * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  const themed = (variable: string) => style.getPropertyValue(`--${variable}`);
  const corner = toWorld({ x: 0, y: 0 }, camera, size);
  const painter = { ...size, context, corner, scale: camera.scale, themed };
  drawGrid(painter);
  drawPoints(painter, scene);
  if (scene.selected) drawRing(painter, scene.selected);
}
