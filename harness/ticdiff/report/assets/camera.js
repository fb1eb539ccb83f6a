// Which part of the map is in view. Points are projected here, in doubles, and not by an SVG
// transform: its single precision would blur far coordinates at high zoom.

const SMALLEST_SCALE = 1 / 256;
const LARGEST_SCALE = 256;

class Camera {
  centre = [0, 0];
  scale = 1;
  width = 1;
  height = 1;

  toScreen = ([x, y]) => [
    (x - this.centre[0]) * this.scale + this.width / 2,
    (this.centre[1] - y) * this.scale + this.height / 2,
  ];

  toMap = ([x, y]) => [
    this.centre[0] + (x - this.width / 2) / this.scale,
    this.centre[1] - (y - this.height / 2) / this.scale,
  ];

  /** Show all the points, and `margin` map units around them. */
  fit(points, margin = 0) {
    if (!points.length) return;
    const [[west, east], [south, north]] = [0, 1].map((axis) => extent(points.map((p) => p[axis])));
    const across = (this.width - 60) / (east - west + 2 * margin);
    const up = (this.height - 100) / (north - south + 2 * margin);
    this.centre = [(west + east) / 2, (south + north) / 2];
    this.scale = clamp(Math.min(across, up), SMALLEST_SCALE, LARGEST_SCALE);
  }

  pan(right, down) {
    this.centre = this.toMap([this.width / 2 + right, this.height / 2 + down]);
  }

  /** Zoom, keeping what is under the pixel `anchor` in its place. */
  zoom(factor, anchor = [this.width / 2, this.height / 2]) {
    const held = this.toMap(anchor);
    this.scale = clamp(this.scale * factor, SMALLEST_SCALE, LARGEST_SCALE);
    const [x, y] = this.toScreen(held);
    this.pan(x - anchor[0], y - anchor[1]);
  }

  /** Pan just enough to keep a point away from the edges. */
  follow(point) {
    const [x, y] = this.toScreen(point);
    const excess = (value, size) => value - clamp(value, size * 0.12, size * 0.88);
    this.pan(excess(x, this.width), excess(y, this.height));
  }

  /** Whether the box around some pixels touches the view. */
  sees(pixels, margin = 0) {
    return [this.width, this.height].every((size, axis) => {
      const [low, high] = extent(pixels.map((pixel) => pixel[axis]));
      return high >= -margin && low <= size + margin;
    });
  }

  /** The part of a segment, in pixels, that is near the view. Dashing all of it could take seconds. */
  clip(from, to) {
    let [enter, leave] = [0, 1];
    for (const [axis, size] of [this.width, this.height].entries()) {
      const times = [-20, size + 20].map((edge) => (edge - from[axis]) / (to[axis] - from[axis]));
      [enter, leave] = [Math.max(enter, Math.min(...times)), Math.min(leave, Math.max(...times))];
    }
    const at = (time) => from.map((start, axis) => start + (to[axis] - start) * time);
    return enter <= leave ? [at(enter), at(leave)] : [];
  }

  /** An SVG outline through points of the map, clipped. */
  outline(points) {
    const pixels = points.map(this.toScreen);
    let outline = "";
    let pen = "";
    for (let i = 1; i < pixels.length; i++) {
      const [from, to] = this.clip(pixels[i - 1], pixels[i]).map((pixel) => through([pixel]).slice(1));
      if (from) outline += `${from === pen ? "" : `M${from}`}L${(pen = to)}`;
    }
    return outline;
  }
}
