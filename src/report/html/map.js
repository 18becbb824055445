// Draws a map on a canvas, with its controls.

/** @typedef {{ amounts: number[], before: number[] | null }} Made */
/** @typedef {Made & { title: string, at: [number, number] | null }} Mark */
/** @typedef {[number, number]} Point */
/**
 * @typedef {object} Picture
 * @property {keyof typeof TILINGS} tiling
 * @property {string[]} goods
 * @property {boolean} addsUp
 * @property {number[]} weights
 * @property {string | null} base
 * @property {number[]} tiles
 * @property {(Made & { title: string, isWater: boolean })[]} sorts
 * @property {Mark[]} totals
 * @property {Mark[]} cities
 * @property {Mark[]} sites
 */
/** @typedef {{ tile: number, sort: number, goods: number[], title: string }} Picked */

const RISE = Math.sqrt(3) / 2;
/** @type {(turn: number) => Point[]} */
const hexagon = (turn) =>
  [0, 1, 2, 3, 4, 5].map((corner) => [Math.cos(((corner + turn) * Math.PI) / 3), Math.sin(((corner + turn) * Math.PI) / 3)]);
/** @type {(x: number, y: number) => number} */
const staggered = (x, y) => 2 * x + (y & 1);

/**
 * A tile's corners, where its middle is drawn, and how much flatter it is drawn than it is.
 * @satisfies {Record<string, { corners: Point[], middle: (x: number, y: number) => Point, flat: number }>}
 */
const TILINGS = {
  square: { corners: [[-1, -1], [1, -1], [1, 1], [-1, 1]], middle: (x, y) => [2 * x, 2 * y], flat: 1 },
  isometric: { corners: [[0, -1], [2, 0], [0, 1], [-2, 0]], middle: (x, y) => [2 * staggered(x, y), y], flat: 2 },
  hex: { corners: hexagon(0.5), middle: (x, y) => [RISE * staggered(x, y), 1.5 * y], flat: 1 },
  isometricHex: { corners: hexagon(0), middle: (x, y) => [1.5 * staggered(x, y), RISE * y], flat: 1 },
  axialHex: { corners: hexagon(0), middle: (x, y) => [1.5 * (y - x), -RISE * (x + y)], flat: 1 },
};

const SHADES = 8;
const ZOOM_STEP = 1.4;
/** The size of a tile, in pixels, from which its edges and then its figure are drawn, and the largest. */
const [EDGES_FROM, FIGURES_FROM, LARGEST] = [4, 9, 60];
/** A press that moves further, in pixels, is a drag and no click. */
const SLIP = 4;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(value: number) => string} */
const shown = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
/** @type {(value: number) => string} */
const signed = (value) => (value > 0 ? "+" : "") + shown(value);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(share: number, isWater: boolean, isChange: boolean) => string} */
function colour(share, isWater, isChange) {
  const strength = Math.ceil(Math.min(Math.abs(share), 1) * SHADES) / SHADES;
  if (share < 0) return `hsl(10 75% ${82 - 34 * strength}%)`;
  if (isWater && (share === 0 || !isChange)) return `hsl(208 ${45 + 20 * strength}% ${89 - 42 * strength}%)`;
  if (share === 0) return "hsl(45 22% 82%)";
  return `hsl(${70 + 70 * strength} 52% ${(isChange ? 72 : 84) - (isChange ? 36 : 50) * strength}%)`;
}

export class MapView {
  /** @type {Picture | undefined} */
  picture;
  /** @type {Point[]} */
  middles = [];
  /** @type {Map<string, Path2D>} */
  areas = new Map();
  /** Each sort's figure. @type {number[]} */
  values = [];
  /** The point in the middle of the canvas, and the pixels to a unit. With none, the whole map fits. @type {{ at: Point, scale: number } | undefined} */
  camera;
  /** @type {number | undefined} */
  picked;

  good = element("select", { ariaLabel: "Shade by", onchange: () => this.shade() });
  change = element("input", { type: "checkbox", checked: true, onchange: () => this.shade() });
  changeText = element("span", {});
  changeLabel = element("label", {}, this.change, this.changeText);
  canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "The map. The arrow keys choose a tile, and + and - zoom." });
  key = element("span", { className: "map-key" });
  status = element("p", { className: "map-status" });
  totals = element("p", { className: "map-totals" });
  sites = element("p", { className: "map-sites" });

  /**
   * @param {HTMLElement} host
   * @param {(picked: Picked | undefined) => void} onPick
   */
  constructor(host, onPick) {
    this.onPick = onPick;
    /** @type {(text: string, ariaLabel: string, onclick: () => void) => HTMLElement} */
    const button = (text, ariaLabel, onclick) => element("button", { ariaLabel, onclick }, text);
    const controls = [
      element("label", {}, "Shade by ", this.good),
      this.changeLabel,
      button("+", "Zoom in", () => this.zoom(ZOOM_STEP)),
      button("−", "Zoom out", () => this.zoom(1 / ZOOM_STEP)),
      button("Fit", "Fit the whole map", () => this.look(undefined)),
      this.key,
    ];
    host.classList.add("map");
    host.replaceChildren(element("div", { className: "map-controls" }, ...controls), this.totals, this.canvas, this.status, this.sites);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen() {
    const { canvas } = this;
    /** @type {{ from: Point, at: Point, isDrag: boolean } | undefined} */
    let press;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      press = { from: [event.offsetX, event.offsetY], at: this.view().at, isDrag: false };
    };
    canvas.onpointermove = (event) => {
      if (!press) return this.tell(this.nearest(this.pointAt(event)) ?? this.picked);
      const [{ scale }, x, y] = [this.view(), event.offsetX - press.from[0], event.offsetY - press.from[1]];
      press.isDrag ||= Math.hypot(x, y) > SLIP;
      if (press.isDrag) this.look({ at: [press.at[0] - x / scale, press.at[1] - y / scale], scale });
    };
    canvas.onpointerup = (event) => {
      if (press?.isDrag === false) this.pick(this.nearest(this.pointAt(event)));
      press = undefined;
    };
    canvas.onpointercancel = () => (press = undefined);
    canvas.onpointerleave = () => this.tell(this.picked);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.sqrt(event.deltaY < 0 ? ZOOM_STEP : 1 / ZOOM_STEP), this.pointAt(event));
    };
    canvas.onkeydown = (event) => {
      const [way, from] = [ARROWS[event.key], this.middles[this.picked ?? -1] ?? this.view().at];
      if (way) this.visit(this.nearest([from[0] + 2.2 * way[0] + 0.1, from[1] + 1.8 * way[1] + 0.1]) ?? this.picked);
      else if (["+", "=", "-"].includes(event.key)) this.zoom(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
      else return;
      event.preventDefault();
    };
  }

  /**
   * The view and the chosen tile stay, unless it is another map.
   * @param {Picture} picture
   * @param {boolean} isAnother
   */
  show(picture, isAnother) {
    const { tiles, goods, sites, addsUp, base } = (this.picture = picture);
    if (isAnother) [this.camera, this.picked] = [undefined, undefined];
    const { middle } = TILINGS[picture.tiling];
    this.middles = Array.from({ length: tiles.length / 3 }, (_, tile) => middle(tiles[3 * tile] ?? 0, tiles[3 * tile + 1] ?? 0));
    const chosen = this.good.value;
    const options = goods.map((good) => new Option(good, good, false, good === chosen));
    this.good.replaceChildren(new Option(addsUp ? "all goods" : "the best good", ""), ...options);
    this.changeText.textContent = ` Change from ${base}`;
    this.changeLabel.hidden = base === null;
    const links = sites.map(({ title, at }, place) => {
      const visit = () => this.visit(at ? this.nearest(middle(...at)) : undefined);
      return element("button", { title, onclick: visit }, element("b", {}, `${place + 1}`), ` ${at?.join(",")}`);
    });
    this.sites.replaceChildren(...(links.length > 0 ? ["Best sites: ", ...links] : []));
    this.shade();
  }

  get isChange() {
    return this.change.checked && !this.changeLabel.hidden;
  }

  /** The goods that are shown: the one that is chosen, or all. */
  get goods() {
    const chosen = this.good.selectedIndex - 1;
    return chosen >= 0 ? [chosen] : [...(this.picture?.goods.keys() ?? [])];
  }

  /** @param {Made} made */
  figure({ amounts, before }) {
    const { picture, goods, isChange } = this;
    const parts = goods.map((good) => {
      const weight = goods.length === 1 ? 1 : (picture?.weights[good] ?? 1);
      return weight * ((amounts[good] ?? 0) - (isChange ? (before?.[good] ?? 0) : 0));
    });
    if (picture?.addsUp) return parts.reduce((sum, part) => sum + part, 0);
    return parts.reduce((most, part) => (Math.abs(part) > Math.abs(most) ? part : most), 0);
  }

  /** @param {Made} made */
  words({ amounts, before }) {
    const parts = amounts.flatMap((now, good) => {
      const [name, then] = [this.picture?.goods[good], before?.[good] ?? now];
      if (then !== now) return `${name} ${shown(then)} → ${shown(now)}`;
      return now === 0 ? [] : `${name} ${shown(now)}`;
    });
    return parts.join(", ") || "nothing";
  }

  shade() {
    const { picture, isChange } = this;
    if (!picture) return;
    this.values = picture.sorts.map((sort) => this.figure(sort));
    const [least, most] = [Math.min, Math.max].map((end) => this.values.reduce((far, one) => end(far, one), 0));
    const scale = Math.max(most ?? 0, -(least ?? 0)) || 1;
    const colours = picture.sorts.map(({ isWater }, sort) => colour((this.values[sort] ?? 0) / scale, isWater, isChange));
    this.areas = new Map();
    this.middles.forEach((middle, tile) => {
      const own = colours[this.sortOf(tile)] ?? "";
      this.areas.set(own, this.outline(middle, this.areas.get(own)));
    });
    const ends = [...new Set([least ?? 0, 0, most ?? 0])].map((value) => {
      const swatch = element("i", {});
      swatch.style.background = colour(value / scale, false, isChange);
      return element("span", {}, swatch, (isChange ? signed : shown)(value));
    });
    this.key.replaceChildren(...ends);
    this.totals.textContent = picture.totals.map((total) => `${total.title}: ${this.sum(total)}.`).join(" ");
    this.pick(this.picked);
  }

  /** @param {Made} made */
  sum({ amounts, before }) {
    const parts = this.goods.flatMap((good) => {
      const [name, now, then] = [this.picture?.goods[good], amounts[good] ?? 0, before?.[good] ?? 0];
      if (!this.isChange) return now === 0 ? [] : `${shown(now)} ${name}`;
      const share = then > 0 ? ` (${signed(Math.round(((now - then) / then) * 1000) / 10)}%)` : "";
      return now === then ? [] : `${signed(now - then)} ${name}${share}`;
    });
    return parts.join(", ") || (this.isChange ? "no change" : "nothing");
  }

  /** @param {number} tile */
  sortOf(tile) {
    return this.picture?.tiles[3 * tile + 2] ?? 0;
  }

  /** @param {Point} middle */
  outline([x, y], path = new Path2D()) {
    const { corners } = TILINGS[this.picture?.tiling ?? "square"];
    // Closing each tile would take time for all that the path already has.
    [...corners, ...corners.slice(0, 1)].forEach(([a = 0, b = 0], place) => path[place === 0 ? "moveTo" : "lineTo"](x + a, y + b));
    return path;
  }

  /** @returns {{ at: Point, scale: number }} */
  whole() {
    /** @type {(axis: 0 | 1, end: (one: number, other: number) => number) => number} */
    const edge = (axis, end) => this.middles.reduce((far, one) => end(far, one[axis]), this.middles[0]?.[axis] ?? 0);
    const [left, right, top, bottom] = [edge(0, Math.min), edge(0, Math.max), edge(1, Math.min), edge(1, Math.max)];
    const scale = Math.min(this.canvas.clientWidth / (right - left + 5), this.canvas.clientHeight / (bottom - top + 3));
    return { at: [(left + right) / 2, (top + bottom) / 2], scale: scale || 1 };
  }

  view() {
    return this.camera ?? this.whole();
  }

  /** @param {MapView["camera"]} camera */
  look(camera) {
    this.camera = camera;
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {Point} [around] The point that stays where it is.
   */
  zoom(factor, around) {
    const { at, scale } = this.view();
    const next = Math.max(Math.min(scale * factor, LARGEST), Math.min(this.whole().scale, scale));
    const [x, y] = around ?? at;
    this.look({ at: [x + ((at[0] - x) * scale) / next, y + ((at[1] - y) * scale) / next], scale: next });
  }

  /** @type {(event: MouseEvent) => Point} */
  pointAt = ({ offsetX, offsetY }) => {
    const { at, scale } = this.view();
    return [at[0] + (offsetX - this.canvas.clientWidth / 2) / scale, at[1] + (offsetY - this.canvas.clientHeight / 2) / scale];
  };

  /** @param {Point} point */
  nearest([x, y]) {
    const { flat } = TILINGS[this.picture?.tiling ?? "square"];
    /** @type {number | undefined} */
    let found;
    let least = 2 * flat ** 2;
    this.middles.forEach(([a, b], tile) => {
      const squared = (a - x) ** 2 + (flat * (b - y)) ** 2;
      if (squared < least) [found, least] = [tile, squared];
    });
    return found;
  }

  /** @param {number} tile */
  title(tile) {
    const place = this.picture?.tiles.slice(3 * tile, 3 * tile + 2).join(",");
    return `${place}: ${this.picture?.sorts[this.sortOf(tile)]?.title}`;
  }

  /** @param {number | undefined} tile */
  tell(tile) {
    const { picture } = this;
    const sort = tile === undefined ? undefined : picture?.sorts[this.sortOf(tile)];
    if (tile === undefined || !picture || !sort) {
      this.status.textContent = "Drag to move, and scroll to zoom. A square is a city, and a number a site.";
      return;
    }
    const isHere = (/** @type {Mark} */ { at }) => at?.[0] === picture.tiles[3 * tile] && at?.[1] === picture.tiles[3 * tile + 1];
    const cities = picture.cities.filter(isHere).map((city) => `${city.title}, from tiles: ${this.words(city)}.`);
    const sites = picture.sites.filter(isHere).map(({ title }) => `${title}.`);
    this.status.textContent = [`${this.title(tile)}: ${this.words(sort)}.`, ...cities, ...sites].join(" ");
  }

  /** @param {number | undefined} tile */
  pick(tile) {
    this.picked = tile;
    this.tell(tile);
    this.draw();
    if (tile === undefined) return this.onPick(undefined);
    const [sort, all] = [this.sortOf(tile), this.goods];
    const { amounts, before } = this.picture?.sorts[sort] ?? { amounts: [], before: null };
    const isChanged = (/** @type {number} */ good) => Number(before !== null && before[good] !== amounts[good]);
    const made = all.filter((good) => amounts[good] || before?.[good]).sort((one, other) => isChanged(other) - isChanged(one));
    this.onPick({ tile, sort, goods: made.length > 0 ? made : all.slice(0, 1), title: this.title(tile) });
  }

  /**
   * Picks a tile, and brings it into sight.
   * @param {number | undefined} tile
   */
  visit(tile) {
    const at = this.middles[tile ?? -1];
    if (at && this.camera) this.camera = { ...this.camera, at };
    this.pick(tile);
  }

  draw() {
    const { canvas, picture } = this;
    const [pen, width, height] = [canvas.getContext("2d"), canvas.clientWidth, canvas.clientHeight];
    if (!pen || !picture || width === 0) return;
    const { at, scale } = this.view();
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    /** @type {(point: Point) => Point} */
    const onScreen = ([x, y]) => [width / 2 + (x - at[0]) * scale, height / 2 + (y - at[1]) * scale];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.save();
    pen.translate(...onScreen([0, 0]));
    pen.scale(scale, scale);
    [pen.strokeStyle, pen.lineWidth] = ["rgb(0 0 0 / 12%)", 0.6 / scale];
    for (const [own, area] of this.areas) {
      pen.fillStyle = own;
      pen.fill(area);
      if (scale >= EDGES_FROM) pen.stroke(area);
    }
    const picked = this.middles[this.picked ?? -1];
    [pen.strokeStyle, pen.lineWidth] = ["#c2187a", 3 / scale];
    if (picked) pen.stroke(this.outline(picked));
    pen.restore();
    [pen.textAlign, pen.textBaseline, pen.font, pen.fillStyle] = ["center", "middle", "11px system-ui, sans-serif", "#10201a"];
    for (const [tile, middle] of scale >= FIGURES_FROM ? this.middles.entries() : []) {
      const [[x, y], value] = [onScreen(middle), this.values[this.sortOf(tile)]];
      if (value && x > 0 && y > 0 && x < width && y < height) pen.fillText((this.isChange ? signed : shown)(value), x, y);
    }
    this.drawMarks(pen, picture, scale, ({ at }) => onScreen(TILINGS[picture.tiling].middle(...(at ?? [0, 0]))));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Picture} picture
   * @param {number} scale
   * @param {(mark: Mark) => Point} placeOf
   */
  drawMarks(pen, { cities, sites }, scale, placeOf) {
    const half = Math.min(Math.max(scale * 0.6, 1.5), 8);
    [pen.strokeStyle, pen.lineJoin] = ["#fff", "round"];
    for (const city of cities) {
      const [x, y] = placeOf(city);
      pen.lineWidth = half / 2;
      pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
      pen.fillRect(x - half, y - half, 2 * half, 2 * half);
      if (scale < FIGURES_FROM) continue;
      pen.lineWidth = 3;
      pen.strokeText(city.title, x, y + half + 8);
      pen.fillText(city.title, x, y + half + 8);
    }
    sites.forEach((site, place) => {
      const [x, y] = placeOf(site);
      pen.beginPath();
      pen.arc(x, y, 8, 0, 2 * Math.PI);
      pen.fillStyle = "#ffd34e";
      pen.fill();
      [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = ["#10201a", "#10201a", 1];
      pen.stroke();
      pen.fillText(`${place + 1}`, x, y + 0.5);
    });
  }
}
