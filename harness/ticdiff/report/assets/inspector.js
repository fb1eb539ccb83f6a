// The panel beside the map: every field of one object on one tic, in each trace.

const MOST_SHORTCUTS = 3;

class Inspector {
  constructor(data, select) {
    this.data = data;
    this.select = select;
    this.menu = byId("object");
    this.menu.addEventListener("change", () => select(data.objects[this.menu.value]));
    const options = data.objects.map((object, value) => {
      const born = data.tracks.map((track) => track.born(object));
      return html("option", { value }, data.title(object, born.find((tic) => tic !== undefined)));
    });
    this.menu.append(...options);
  }

  draw({ tic, selected, raw }) {
    this.menu.value = this.data.objects.indexOf(selected);
    byId("differing").hidden = Boolean(this.data.isRun);
    byId("differing").replaceChildren(...this.differing(tic));
    byId("fields").replaceChildren(this.head(), html("tbody", {}, ...this.rows(selected, tic, raw)));
    byId("input").replaceChildren(...this.input(selected, tic));
  }

  differing(tic) {
    const objects = this.data.objects.filter((object) => this.data.differs(object, tic));
    if (!objects.length) return ["= The traces are equal on this tic."];
    const shortcuts = objects.slice(0, MOST_SHORTCUTS).map((object) => {
      const button = html("button", { type: "button" }, `${object.kind} ${object.number}`);
      button.addEventListener("click", () => this.select(object));
      return button;
    });
    const more = objects.length - shortcuts.length;
    return [html("b", {}, "≠ Differs:"), ...shortcuts, more ? ` and ${more} more` : ""];
  }

  head() {
    const names = this.data.tracks.map((t) => html("th", { class: "right", title: t.name }, t.name, swatch(t)));
    return html("thead", {}, html("tr", {}, html("th", {}, "Field"), ...names));
  }

  /** The fields that differ come first. */
  rows(object, tic, raw) {
    const { data } = this;
    if (!data.tracks.some((track) => track.has(object, tic))) {
      const listed = data.tracks.some((track) => track.covers(object.kind, tic));
      const why = listed ? "Not there on this tic." : `The page has no ${object.kind}s for this tic.`;
      return [html("tr", {}, html("td", { colspan: data.tracks.length + 1 }, why))];
    }
    const differing = data.fields[object.kind].filter((field) => data.fieldDiffers(object, field, tic));
    return [...new Set([...differing, ...data.fields[object.kind]])].map((field) => {
      const differs = differing.includes(field);
      const cells = data.tracks.map((track) => {
        const value = track.get(object, field, tic);
        const odd = differs && value !== undefined && value !== data.get(object, field, tic);
        const words = value === undefined ? "–" : raw ? String(value) : data.readable(field, value);
        return html("td", { class: odd ? "number differs" : "number" }, words);
      });
      const name = html("th", {}, differs ? `≠ ${field}` : field);
      return html("tr", { class: differs ? "differs" : "", "data-field": field }, name, ...cells);
    });
  }

  input(object, tic) {
    const tracks = this.data.tracks.filter((track) => track.inputs);
    return tracks.map(({ name, inputs }) => {
      const player = object.kind === "player" ? object.number : Object.keys(inputs)[0];
      const ticcmd = inputs[player]?.[tic - Math.max(this.data.start, 1)];
      if (!ticcmd) return html("div", {}, "No input on this tic.");
      const [forward, side, turn, buttons] = ticcmd;
      const words = `forward ${forward}, side ${side}, turn ${turn}${buttons && `, ${buttons}`}`;
      const whose = tracks.length > 1 ? `${name}: ` : `Player ${player}'s input: `;
      return html("div", {}, html("span", { class: "soft" }, whose), words);
    });
  }
}
