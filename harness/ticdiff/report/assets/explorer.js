// Ties the views to one state, and the state to the mouse and the keys.

const KEYS = {
  ArrowLeft: "back", ArrowRight: "forward", " ": "play", Home: "toStart", End: "toEnd", f: "toFocus",
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", m: "wholeMap", c: "closeUp", b: "blockmap",
  w: "north", a: "west", s: "south", d: "east",
};
const SCROLLING_KEYS = [" ", "Home", "End"];
const OPTIONS = {
  things: "show-things", blockmap: "show-blockmap", numbers: "show-numbers", raw: "show-raw", allTics: "plot-all",
};
const PAN_PIXELS = 60;
const DRAG_PIXELS = 4;

class Explorer {
  constructor(data) {
    this.data = data;
    this.state = { tic: data.focus, selected: data.subject };
    this.map = new MapView(data, byId("map"));
    this.inspector = new Inspector(data, (object) => this.select(object));
    this.plots = new Plots(data, (tic) => this.seek(tic));
    this.map.overview(data.subject, data.focus);
    this.drawTimeline();
    this.listenToControls();
    this.listenToMap();
    this.draw();
  }

  actions = {
    back: (event) => this.seek(this.state.tic - (event.shiftKey ? TICS_PER_SECOND : 1)),
    forward: (event) => this.seek(this.state.tic + (event.shiftKey ? TICS_PER_SECOND : 1)),
    toStart: () => this.seek(this.data.start),
    toEnd: () => this.seek(this.data.end),
    toFocus: () => {
      this.state.selected = this.data.subject;
      this.seek(this.data.focus);
    },
    play: () => (this.playing ? this.pause() : this.play()),
    zoomIn: () => this.look((camera) => camera.zoom(1.5)),
    zoomOut: () => this.look((camera) => camera.zoom(1 / 1.5)),
    north: () => this.look((camera) => camera.pan(0, -PAN_PIXELS)),
    south: () => this.look((camera) => camera.pan(0, PAN_PIXELS)),
    west: () => this.look((camera) => camera.pan(-PAN_PIXELS, 0)),
    east: () => this.look((camera) => camera.pan(PAN_PIXELS, 0)),
    wholeMap: () => this.look(() => this.map.wholeMap(this.state.tic)),
    closeUp: () => this.look(() => this.map.closeUp(this.state.selected, this.state.tic)),
    blockmap: () => byId(OPTIONS.blockmap).click(),
  };

  draw() {
    const { state } = this;
    for (const [option, id] of Object.entries(OPTIONS)) state[option] = byId(id).checked;
    byId("scrubber").value = byId("tic").value = state.tic;
    for (const view of [this.map, this.inspector, this.plots]) view.draw(state);
  }

  look(move) {
    move(this.map.camera);
    this.map.draw(this.state);
  }

  select(object) {
    this.state.selected = object;
    this.show(this.state.tic);
  }

  seek(tic) {
    this.pause();
    this.show(tic);
  }

  show(wanted) {
    const { data, state } = this;
    const tic = clamp(wanted, data.start, data.end);
    if (data.stage(tic).name !== data.stage(state.tic).name) this.map.overview(state.selected, tic);
    state.tic = tic;
    const place = data.position(state.selected, tic);
    if (place) this.map.camera.follow(place);
    this.draw();
  }

  /** At the game's own speed, dropping tics if drawing is slower. */
  play() {
    const { start, end } = this.data;
    const from = this.state.tic < end ? this.state.tic : start;
    const began = performance.now();
    const step = () => {
      const tic = from + Math.floor(((performance.now() - began) * TICS_PER_SECOND) / 1000);
      if (tic !== this.state.tic) this.show(tic);
      if (tic < end) this.playing = requestAnimationFrame(step);
      else this.pause();
    };
    this.playing = requestAnimationFrame(step);
    byId("play").textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    byId("play").textContent = "Play";
  }

  /** Under the scrubber, a bar on each tic on which a player's row differs. */
  drawTimeline() {
    const { data } = this;
    const { start, end, lastTic } = data;
    for (const id of ["scrubber", "tic"]) Object.assign(byId(id), { min: start, max: end });
    const players = data.ofKind("player");
    const differing = span(start, end).filter((tic) => players.some((player) => data.differs(player, tic)));
    const width = Math.max(1, (end - start) / 300);
    byId("strip").setAttribute("viewBox", `${start} 0 ${Math.max(1, end - start)} 1`);
    byId("strip").append(path("", differing.map((tic) => `M${tic - width / 2} 0h${width}v1h${-width}Z`).join("")));

    const [from, to] = extent(data.tracks.flatMap(({ tables: { thing } }) => (thing ? [thing.start, thing.end] : [])));
    const remarks = [];
    if (start > 1 || end < lastTic) remarks.push(`Tics ${grouped(start)} to ${grouped(end)} of ${grouped(lastTic)}.`);
    const step = data.tracks[0].tables.thing?.step;
    if (step > 1) remarks.push(`Things are shown once in ${step} tics; with view --map, more often.`);
    if (from > to) remarks.push("Dots are the map's things, where they start.");
    else if (!data.isRun && (from > start || to < end)) remarks.push(`Things on tics ${grouped(from)} to ${grouped(to)}; elsewhere, dots where they start.`);
    byId("extent").textContent = remarks.join(" ");
  }

  listenToControls() {
    for (const id of Object.values(OPTIONS)) byId(id).addEventListener("change", () => this.draw());
    byId("scrubber").addEventListener("input", ({ target }) => this.seek(target.valueAsNumber));
    byId("tic").addEventListener("change", ({ target }) => this.seek(Math.round(target.valueAsNumber) || 0));
    document.addEventListener("click", (event) => {
      const { action, tic } = event.target.closest("[data-action], [data-tic]")?.dataset ?? {};
      if (action) this.actions[action](event);
      if (tic) {
        this.seek(Number(tic));
        byId("explorer").scrollIntoView({ block: "nearest" });
      }
    });
    document.addEventListener("keydown", (event) => {
      const { key, target } = event;
      const action = KEYS[key] ?? KEYS[key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.matches("select, #tic")) return;
      // Elsewhere these keys scroll the page or press a button.
      if (SCROLLING_KEYS.includes(key) && !target.matches("#map, #scrubber")) return;
      event.preventDefault();
      this.actions[action](event);
    });
    new ResizeObserver(() => {
      this.map.measure();
      this.draw();
    }).observe(byId("stage"));
  }

  listenToMap() {
    const { element } = this.map;
    const pixelOf = (event) => {
      const { left, top } = element.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    let drag = null;
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      drag = { pixel: pixelOf(event), distance: 0 };
    });
    element.addEventListener("pointermove", (event) => {
      const pixel = pixelOf(event);
      if (drag) {
        const [right, down] = pixel.map((value, axis) => drag.pixel[axis] - value);
        drag = { pixel, distance: drag.distance + Math.hypot(right, down) };
        this.look((camera) => camera.pan(right, down));
      } else {
        byId("pointer").textContent = this.map.describe(pixel, this.state.tic);
      }
    });
    element.addEventListener("pointerup", (event) => {
      const object = drag?.distance < DRAG_PIXELS && this.map.objectAt(pixelOf(event), this.state.tic);
      if (object) this.select(object);
    });
    element.addEventListener("lostpointercapture", () => (drag = null));
    element.addEventListener("pointerleave", () => (byId("pointer").textContent = ""));
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.look((camera) => camera.zoom(2 ** (-clamp(event.deltaY, -120, 120) / 300), pixelOf(event)));
    }, { passive: false });
  }
}

async function openExplorer(packed) {
  new Explorer(await ExplorerData.load(packed));
  byId("explorer").removeAttribute("aria-busy");
}
