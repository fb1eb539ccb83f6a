// The map: its lines, and each trace's paths, things and boxes on one tic.

const BLOCK_SIZE = 128;
const PLAYER_RADIUS = 16;
const MF_SOLID = 2;
const LONGEST_STEP = 100; // A longer move in one tic is a teleport or a respawn.
const MOST_LABELS = 30;

class MapView {
  camera = new Camera();

  constructor(data, element) {
    this.data = data;
    this.element = element;
    this.measure();
  }

  measure() {
    const { width, height } = this.element.getBoundingClientRect();
    Object.assign(this.camera, { width, height });
  }

  corners(tic) {
    return this.data.stage(tic).level?.lines.flatMap((line) => [line.slice(1, 3), line.slice(3, 5)]) ?? [];
  }

  /** Where an object is in each trace; for a sector, its outline. */
  places(object, tic) {
    if (object.kind !== "sector") return this.data.tracks.map((t) => t.position(object, tic)).filter(Boolean);
    return this.data.stage(tic).level?.floors.find(([number]) => number === object.number)?.[2].flat() ?? [];
  }

  wholeMap(tic) {
    const players = this.data.ofKind("player").flatMap((player) => this.places(player, tic));
    this.camera.fit([...this.corners(tic), ...players], 16);
  }

  closeUp(object, tic, margin = 64) {
    const recent = span(Math.max(tic - 3, this.data.stage(tic).start), tic);
    const places = recent.flatMap((earlier) => this.places(object, earlier));
    if (places.length) this.camera.fit(places, margin);
    else this.wholeMap(tic);
  }

  /** A small map whole; on a large one, the object's surroundings. */
  overview(object, tic) {
    this.wholeMap(tic);
    if (this.camera.scale < 0.75 && !this.data.isRun) this.closeUp(object, tic, 192);
  }

  draw(state) {
    const stage = this.data.stage(state.tic);
    const layers = {
      floors: stage.level ? this.floors(stage.level, state) : [],
      blockmap: state.blockmap && stage.level?.grid ? this.blockmap(stage.level.grid) : [],
      lines: stage.level ? this.lines(stage.level, state) : [],
      things: state.things ? this.things(stage, state.tic) : [],
      paths: this.paths(stage, state),
      players: this.data.ofKind("player").flatMap((player) => this.boxes(player, state.tic)),
      marks: [...this.marks(stage, state), ...this.ruler(stage, state.tic)],
    };
    this.element.replaceChildren(
      svg("rect", { class: "void", width: "100%", height: "100%" }),
      ...Object.entries(layers).map(([name, shapes]) => svg("g", { "data-layer": name }, ...shapes)),
    );
  }

  floors(level, { tic, selected }) {
    const [fills, borders] = [[], []];
    for (const [number, shade, loops] of level.floors) {
      const pixels = loops.map((loop) => loop.map(this.camera.toScreen));
      if (!this.camera.sees(pixels.flat())) continue;
      const outline = pixels.map((loop) => `${through(loop)}Z`).join("");
      fills.push(path(`floor shade${shade}`, outline));
      if (selected.kind === "sector" && selected.number === number) borders.push(path("picked", outline));
      if (this.data.differs({ kind: "sector", number }, tic)) {
        const below = [middle(pixels.flat())[0], extent(pixels.flat().map(([, y]) => y))[1] + 18];
        borders.push(path("disputed", outline), text("label", below, `≠ sector ${number}`));
      }
    }
    return [...fills, ...borders];
  }

  blockmap([west, south, columns, rows]) {
    const [east, north] = [west + columns * BLOCK_SIZE, south + rows * BLOCK_SIZE];
    const lines = [
      ...span(0, columns).map((i) => [south, north].map((y) => [west + i * BLOCK_SIZE, y])),
      ...span(0, rows).map((i) => [west, east].map((x) => [x, south + i * BLOCK_SIZE])),
    ];
    return [path("grid", lines.map((line) => this.camera.outline(line)).join(""))];
  }

  lines(level, { numbers }) {
    const outlines = { open: "", step: "", impassable: "", wall: "", special: "" };
    const labels = [];
    for (const [number, x1, y1, x2, y2, kind, special] of level.lines) {
      const ends = this.camera.clip(this.camera.toScreen([x1, y1]), this.camera.toScreen([x2, y2]));
      if (!ends.length) continue;
      outlines[special ? "special" : kind] += through(ends);
      const [[left, top], [right, bottom]] = ends;
      if (numbers && Math.hypot(right - left, bottom - top) > 28) {
        labels.push(text("label minor", [(left + right) / 2, (top + bottom) / 2 + 3], number));
      }
    }
    return [...Object.entries(outlines).map(([kind, outline]) => path(kind, outline)), ...labels];
  }

  things(stage, tic) {
    const { data, camera } = this;
    if (!data.tracks.some((track) => track.covers("thing", tic))) {
      const spots = (stage.level?.spots ?? []).map((spot) => `${through([camera.toScreen(spot)])}h0`);
      return [path("spot", spots.join(""))];
    }
    const players = data.ofKind("player").map((player) => String(data.position(player, tic)));
    const labels = [];
    const boxes = data.ofKind("thing").flatMap((thing) => {
      const place = data.position(thing, tic);
      if (!place) return [];
      // A player's own thing is already drawn as the player. A voodoo doll is not.
      if (data.get(thing, "type", tic) === 0 && players.includes(String(place))) return [];
      const pixel = camera.toScreen(place);
      const reach = this.radius(data, thing, tic) * camera.scale;
      const below = [pixel[0], pixel[1] + reach + 13];
      const name = data.thingTypes[data.get(thing, "type", tic)] ?? "thing";
      if (data.differs(thing, tic)) {
        if (camera.sees([pixel])) labels.unshift(text("label", below, `≠ ${name} ${thing.number}`));
        return this.boxes(thing, tic);
      }
      if (!camera.sees([pixel], reach)) return [];
      if (camera.scale >= 1) labels.push(text("label minor", below, name));
      const solid = (data.get(thing, "flags", tic) ?? MF_SOLID) & MF_SOLID;
      return [path(`box thing neutral${solid ? "" : " intangible"}`, this.square(pixel, reach))];
    });
    return [...boxes, ...labels.slice(0, MOST_LABELS)];
  }

  radius(source, object, tic) {
    return (source.get(object, "radius", tic) ?? PLAYER_RADIUS * FRACUNIT) / FRACUNIT;
  }

  square([x, y], reach) {
    const half = Math.max(reach, 2);
    return `${through([[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]])}Z`;
  }

  /** An object's box and the way it faces, in each trace. */
  boxes(object, tic) {
    return this.data.tracks.flatMap((track) => {
      const place = track.position(object, tic);
      if (!place) return [];
      const [x, y] = this.camera.toScreen(place);
      const reach = this.radius(track, object, tic) * this.camera.scale;
      if (!this.camera.sees([[x, y]], reach)) return [];
      const box = path(`box ${track.style}`, this.square([x, y], reach));
      const angle = (track.get(object, "angle", tic) / 2 ** 31) * Math.PI;
      if (Number.isNaN(angle)) return [box];
      const at = (turn, length) => [x + Math.cos(angle + turn) * length, y - Math.sin(angle + turn) * length];
      const tip = clamp(reach * 0.7, 5, 40);
      return [box, path(`facing ${track.style}`, through([at(0.5, tip * 0.65), at(0, tip), at(-0.5, tip * 0.65)]))];
    });
  }

  paths(stage, { tic, selected }) {
    const movers = [...this.data.ofKind("player"), ...(selected.kind === "thing" ? [selected] : [])];
    const layer = (classes, start, end) =>
      svg("g", { class: classes }, ...this.data.tracks.flatMap((t) => movers.flatMap((m) => this.route(t, m, start, end))));
    return [layer("future", tic, stage.end), layer("past", stage.start, tic)];
  }

  route(track, object, start, end) {
    const { camera } = this;
    const places = span(start, end).map((tic) => track.position(object, tic)).filter(Boolean);
    const legs = [[]];
    let jumps = "";
    for (const [i, place] of places.entries()) {
      const last = places[i - 1] ?? place;
      if (Math.hypot(place[0] - last[0], place[1] - last[1]) > LONGEST_STEP) {
        jumps += camera.outline([last, place]);
        legs.push([]);
      }
      legs.at(-1).push(place);
    }
    const stops = camera.scale < 2 ? [] : places.map(camera.toScreen).filter((pixel) => camera.sees([pixel]));
    return [
      path("jump", jumps),
      path(`route ${track.style}`, legs.map((leg) => camera.outline(leg)).join("")),
      path(`dots ${track.style}`, stops.map((pixel) => `${through([pixel])}h0`).join("")),
    ];
  }

  /** A ring where the first difference is, and brackets around a selected thing. */
  marks(stage, { tic, selected }) {
    const { data, camera } = this;
    const shapes = [];
    const place = selected.kind === "thing" && data.position(selected, tic);
    if (place) {
      const reach = this.radius(data, selected, tic) * camera.scale + 5;
      const [x, y] = camera.toScreen(place);
      const brackets = [-1, 1].flatMap((dx) => [-1, 1].map((dy) => `M${x + dx * (reach - 6)} ${y + dy * reach}h${dx * 6}v${-dy * 6}`));
      shapes.push(path("selected", brackets.join("")));
    }
    const places = [data.focus, data.focus - 1].map((t) => this.places(data.subject, t)).find((p) => p.length);
    if (data.first && places && stage.start <= data.focus && data.focus <= stage.end) {
      const pixels = (data.subject.kind === "sector" ? places : places.slice(0, 1)).map(camera.toScreen);
      const [cx, cy] = middle(pixels);
      const reach = this.radius(data, data.subject, data.focus) * camera.scale;
      const r = data.subject.kind === "sector" ? 48 : clamp(reach * 1.5 + 6, 14, 130);
      shapes.push(svg("circle", { class: "mark", cx, cy, r }));
      shapes.push(text("label first", [cx, cy - r - 7], `first difference, tic ${data.focus}`));
    }
    return shapes;
  }

  /** The scale bar, the map's name, and why there is nobody on it. */
  ruler(stage, tic) {
    const { scale, width, height } = this.camera;
    const units = 2 ** Math.floor(Math.log2(140 / scale));
    const gameState = this.data.get(this.data.objects[0] ?? this.data.subject, "game_state", tic);
    const remark = stage.level ? (["", "Intermission", "Text screen"][gameState] ?? "") : `${stage.name} could not be read`;
    return [
      path("ruler", `M14 ${height - 19}v5h${units * scale}v-5`),
      text("", [14, height - 25], `${stage.name} · ${units} unit${units === 1 ? "" : "s"}`),
      text("label", [width / 2, 64], remark),
    ];
  }

  /** The player or thing under a pixel; else the sector. */
  objectAt(pixel, tic) {
    const { data, camera } = this;
    const [x, y] = camera.toMap(pixel);
    const distance = (object) => Math.min(...this.places(object, tic).map((p) => Math.max(Math.abs(p[0] - x), Math.abs(p[1] - y))));
    const hits = data.objects.filter((o) => o.kind !== "sector" && distance(o) <= this.radius(data, o, tic) + 4 / camera.scale);
    const floor = data.stage(tic).level?.floors.find(([, , loops]) => encloses(loops, x, y));
    return hits.sort((a, b) => distance(a) - distance(b))[0] ?? data.ofKind("sector").find((s) => s.number === floor?.[0]);
  }

  /** Words for what is under a pixel. */
  describe(pixel, tic) {
    const [x, y] = this.camera.toMap(pixel);
    const { level } = this.data.stage(tic);
    const words = [[x, y].map((value) => value.toFixed(this.camera.scale > 2 ? 2 : 0)).join(", ")];
    if (level?.grid) words.push(`block ${[x, y].map((value, axis) => Math.floor((value - level.grid[axis]) / BLOCK_SIZE))}`);
    const line = level?.lines.find((l) => distanceToSegment(x, y, ...l.slice(1, 5)) < 5 / this.camera.scale);
    const object = this.objectAt(pixel, tic);
    if (line) words.push(`line ${line[0]}${line[6] ? `, special ${line[6]}, tag ${line[7]}` : ""}`);
    if (object) words.push(this.data.title(object, tic));
    return words.join(" · ");
  }
}

function middle(points) {
  return [0, 1].map((axis) => extent(points.map((point) => point[axis])).reduce((a, b) => a + b) / 2);
}

function encloses(loops, x, y) {
  const crossings = loops.flatMap((loop) =>
    loop.filter(([x1, y1], i) => {
      const [x2, y2] = loop.at(i - 1);
      return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
    }),
  );
  return crossings.length % 2 === 1;
}

function distanceToSegment(x, y, x1, y1, x2, y2) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = clamp(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
}
