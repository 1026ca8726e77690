// The plane geometry of docs/scenes.md. Tests hold it to Python's renderer.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[a: number, b: number, c: number, d: number, e: number, f: number]} Affine As in SVG's matrix(). */
/** @typedef {[x0: number, y0: number, x1: number, y1: number]} Box */
/** @typedef {Point[][]} Warp Rows of offsets, in fractions of a drawing's frame. */

/** @type {Affine} */
export const IDENTITY = [1, 0, 0, 1, 0, 0];

/** @param {Affine} transform @param {Point} point @returns {Point} */
export function apply([a, b, c, d, e, f], [x, y]) {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** One step after another. @param {Affine[]} steps @returns {Affine} */
export function chain(...steps) {
  return steps.reduce(([a, b, c, d, e, f], next) => {
    const [p, q, r, s] = next;
    return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...apply(next, [e, f])];
  });
}

/** @param {Affine} transform @returns {Affine} */
export function inverse([a, b, c, d, e, f]) {
  const determinant = a * d - b * c;
  return chain(moving(-e, -f), [d / determinant, -b / determinant, -c / determinant, a / determinant, 0, 0]);
}

/** @param {number} dx @param {number} dy @returns {Affine} */
export function moving(dx, dy) {
  return [1, 0, 0, 1, dx, dy];
}

/** @param {number} across @param {number} down @param {Point} [about] */
export function scaling(across, down, [x, y] = [0, 0]) {
  return chain(moving(-x, -y), [across, 0, 0, down, x, y]);
}

/** Clockwise. @param {number} degrees @param {Point} about */
export function turning(degrees, [x, y]) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return chain(moving(-x, -y), [cos, sin, -sin, cos, x, y]);
}

/** The geometric mean of its stretch along the two axes. @param {Affine} transform */
export function scaleOf([a, b, c, d]) {
  return Math.sqrt(Math.abs(a * d - b * c));
}

/** @param {Point} one @param {Point} other */
export function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** From a point to the nearest part of a segment. @param {Point} point @param {Point} start @param {Point} end */
export function distanceToSegment(point, start, end) {
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const along = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy || 1);
  return distance(point, between(start, end, clamp(along, 0, 1)));
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {Point[]} points @returns {Box} */
export function bounds(points) {
  let [x0, y0, x1, y1] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) [x0, y0, x1, y1] = [Math.min(x0, x), Math.min(y0, y), Math.max(x1, x), Math.max(y1, y)];
  return [x0, y0, x1, y1];
}

/** @param {Box} box @returns {Point[]} */
export function corners([x0, y0, x1, y1]) {
  return [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
}

/** With points added, so that no step is longer than `longest`. @param {Point[]} path @param {number} longest */
export function subdivided(path, longest) {
  return path.flatMap((point, index) => {
    const next = path[index + 1] ?? point;
    const pieces = Math.ceil(distance(point, next) / longest) || 1;
    return Array.from({ length: pieces }, (_, piece) => between(point, next, piece / pieces));
  });
}

/** The weight of each of `count` control points at `t`. @param {number} t @param {number} count */
export function bernstein(t, count) {
  let weights = [1];
  while (weights.length < count) {
    const lower = weights;
    weights = [...lower, 0].map((weight, k) => weight * (1 - t) + (lower[k - 1] ?? 0) * t);
  }
  return weights;
}

/** @param {Warp} warp @param {Point} point @param {{width: number, height: number}} frame @returns {Point} */
export function warped(warp, [x, y], { width, height }) {
  const [across, down] = [bernstein(x / width, warp[0].length), bernstein(y / height, warp.length)];
  for (const [row, offsets] of warp.entries()) {
    for (const [column, [dx, dy]] of offsets.entries()) {
      x += across[column] * down[row] * dx * width;
      y += across[column] * down[row] * dy * height;
    }
  }
  return [x, y];
}
