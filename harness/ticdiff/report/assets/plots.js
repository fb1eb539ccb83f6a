// A chart for each field in which the selected object differs: its value above, and below each
// trace's distance from the reference, which is often too small to see in the value.

const MOST_CHARTS = 6;
const NEAR_TICS = 70;
const LEFT = 84;
const VALUE_BAND = [118, 10];
const GAP_BAND = [188, 146];
const WHOLE_BAND = [188, 10];

class Plots {
  constructor(data, seek) {
    this.data = data;
    this.seek = seek;
  }

  /** The fields that differ, earliest first. An object that never differs shows its position. */
  choose(object) {
    const { data } = this;
    const tics = span(data.start, data.end);
    const fields = data.fields[object.kind];
    const onset = (field) => tics.find((tic) => data.fieldDiffers(object, field, tic));
    const named = (field) => Number(field === data.first?.field);
    const differing = fields
      .filter((field) => !isDigest(field))
      .map((field) => [field, onset(field)])
      .filter(([, tic]) => tic !== undefined)
      .sort((a, b) => a[1] - b[1] || named(b[0]) - named(a[0]))
      .map(([field]) => field);
    const ofRunner = data.isRun && object.kind === "player";
    const shown = ofRunner ? ["lead", "speed", "health"] : ["x", "y", "z", "floor", "ceiling", "light"];
    const usual = fields.filter((field) => shown.includes(field));
    const name = `${object.kind} ${object.number}`;
    const some = differing.length > MOST_CHARTS ? `The first ${MOST_CHARTS} of ${differing.length} fields` : "Fields";
    byId("plots-title").textContent = differing.length ? `${some} in which ${name} differs` : `Plots of ${name}`;
    this.charts = (differing.length ? differing.slice(0, MOST_CHARTS) : usual).map((field) => this.chart(field));
    byId("charts").replaceChildren(...this.charts.map((chart) => chart.element.parentNode));
    byId("plots").hidden = !this.charts.length;
    this.object = object;
  }

  chart(field) {
    const element = svg("svg", { class: "drawing", role: "img", "aria-label": `${field} by tic` });
    const unit = { fixed: "map units", angle: "degrees" }[this.data.units[field]] ?? (field === "lead" ? "tics" : "");
    const caption = html("figcaption", {}, html("code", {}, html("b", {}, field)), " ", html("span", { class: "soft" }, unit));
    html("figure", { "data-field": field }, caption, element);
    const scrub = (event) => {
      if (!event.buttons) return;
      const { left, width } = element.getBoundingClientRect();
      const share = clamp((event.clientX - left - LEFT) / (width - LEFT - 6), 0, 1);
      this.seek(Math.round(this.start + share * (this.end - this.start)));
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      scrub(event);
    });
    element.addEventListener("pointermove", scrub);
    return { field, element };
  }

  /** The tics in view stay put until the cursor leaves them. */
  frame(tic, all) {
    const { data } = this;
    if (all) {
      [this.start, this.end] = [data.start, data.end];
    } else if (!(this.start <= tic && tic <= this.end) || this.end - this.start > NEAR_TICS) {
      this.start = Math.max(data.start, Math.min(tic - NEAR_TICS / 2, data.end - NEAR_TICS));
      this.end = Math.min(data.end, this.start + NEAR_TICS);
    }
  }

  draw({ tic, selected, allTics }) {
    if (selected !== this.object) this.choose(selected);
    this.frame(tic, allTics);
    for (const { field, element } of this.charts) {
      const right = element.getBoundingClientRect().width - 6;
      const x = (t) => LEFT + ((t - this.start) / Math.max(1, this.end - this.start)) * (right - LEFT);
      const { isRun, tracks, reference } = this.data;
      const others = isRun ? [] : tracks.filter((track) => track !== reference);
      element.replaceChildren(
        ...this.backdrop(x, right),
        ...this.band(isRun ? WHOLE_BAND : VALUE_BAND, field, x, tracks, (track, t) => (isRun && track.get(selected, "game_state", t) ? NaN : track.get(selected, field, t)), []),
        ...this.band(GAP_BAND, field, x, others, (track, t) => this.data.gap(track, selected, field, t), isRun ? [] : [0]),
        path("cursor", `M${x(tic)} ${VALUE_BAND[1] - 6}V${GAP_BAND[0] + 4}`),
      );
    }
  }

  backdrop(x, right) {
    const { first, focus, isRun, reference } = this.data;
    const onset = x(first ? clamp(focus, this.start, this.end) : this.end);
    return [
      svg("rect", { class: "after", x: onset, y: 4, width: Math.max(0, right - onset), height: GAP_BAND[0] }),
      text("", [LEFT, GAP_BAND[1] - 7], isRun ? "" : `difference from ${reference.name}`),
      text("", [LEFT, 205], `tic ${this.start}`),
      text("end", [right, 205], this.end),
    ];
  }

  /** One line for each track, scaled so that all of them and `anchors` fill the band. */
  band([bottom, top], field, x, tracks, valueOf, anchors) {
    const tics = span(this.start, this.end);
    const lines = tracks.map((track) => tics.map((t) => [t, valueOf(track, t)]).filter(([, v]) => Number.isFinite(v)));
    const [low, high] = extent([...anchors, ...lines.flat().map(([, value]) => value)]);
    if (low > high) return [];
    const y = (value) => (low === high ? (bottom + top) / 2 : bottom + ((value - low) / (high - low)) * (top - bottom));
    const axes = [...new Set([low, high])].flatMap((value) => [
      path("axis", `M${LEFT} ${y(value)}H${x(this.end)}`),
      text("end", [LEFT - 8, y(value) + 4], this.data.readable(field, value).replace(/\.0+$/, "")),
    ]);
    const outline = (line) => (line.length ? `${through(line.map(([t, value]) => [x(t), y(value)]))}h0` : "");
    return [...axes, ...lines.map((line, i) => path(`route ${tracks[i].style}`, outline(line)))];
  }
}
