// A list with a graph drawn down its margin. The rows are ordinary elements, so they wrap, select
// and read aloud as text does; the drawing follows wherever the browser puts them.

import { h, svg } from "./dom.js";

/**
 * @typedef {object} Vertex
 * @property {string} id
 * @property {number} lane
 * @property {string} look  Classes for its dot.
 * @property {HTMLElement} content
 *
 * @typedef {object} Edge
 * @property {string} upper
 * @property {string} lower  If it is not among the vertices, the edge runs off the bottom.
 * @property {boolean} [dashed]
 *
 * @typedef {{x: number, y: number, lane: number, index: number}} Point
 */

const LANE_WIDTH = 22;
/** Lanes narrow rather than take more than this from the text. */
const WIDEST_MARGIN = 160;
/** From the top of a row to the middle of its first line. */
const DOT_OFFSET = 22;
const BEND = 26;

/** @type {(vertices: Vertex[], edges: Edge[]) => HTMLElement} */
export function graph(vertices, edges) {
  const lanes = Math.max(0, ...vertices.map(({ lane }) => lane)) + 1;
  const width = Math.min(LANE_WIDTH, WIDEST_MARGIN / lanes);
  const rows = vertices.map(({ content }) => h("li", "", content));
  const canvas = svg("svg", { "aria-hidden": "true", width: lanes * width });
  const list = h("ol", "", rows);
  list.style.marginLeft = `${lanes * width}px`;

  new ResizeObserver(() => {
    const points = vertices.map(({ lane }, index) => {
      return { x: (lane + 0.5) * width, y: rows[index].offsetTop + DOT_OFFSET, lane, index };
    });
    const placed = new Map(vertices.map(({ id }, index) => [id, points[index]]));
    const lines = edges.flatMap(({ upper, lower, dashed }) => {
      const [from, to] = [placed.get(upper), placed.get(lower)];
      if (!from || (!to && dashed)) return [];
      const d = to ? path(from, to, points) : `M${from.x} ${from.y}V${list.offsetHeight}`;
      return [svg("path", { d, class: dashed ? "dashed" : null })];
    });
    const dots = points.map(({ x, y, index }) =>
      svg("circle", { cx: x, cy: y, r: 5, class: vertices[index].look }),
    );
    canvas.replaceChildren(...lines, ...dots);
  }).observe(list);
  return h("div", "graph", canvas, list);
}

/**
 * Stays in the upper end's lane as long as it can, but never runs through a dot there.
 * @type {(from: Point, to: Point, points: Point[]) => string}
 */
function path(from, to, points) {
  const blocked = points.slice(from.index + 1, to.index).some(({ lane }) => lane === from.lane);
  const start = blocked ? from.y : to.y - BEND;
  const [middle, end] = [start + BEND / 2, start + BEND];
  return `M${from.x} ${from.y}V${start}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${end}V${to.y}`;
}
