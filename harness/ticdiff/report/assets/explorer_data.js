// The traces around a first difference, or the runs of a level, as packed by explorer_data.py.

const FRACUNIT = 65536;
const TICS_PER_SECOND = 35;
const KINDS = ["player", "thing", "sector"];
const lastUpTo = (values, row) => values[Math.min(row, values.length - 1)];
const isDigest = (field) => /_v\d+$/.test(field);

/** One player, thing or sector in one trace. */
class History {
  constructor(fields, { count, tics, values }) {
    // A list of changes ends with the last, and most things never change.
    const undo = (steps) => {
      let value = 0;
      return Float64Array.from(steps.length ? steps : [0], (step) => (value += step));
    };
    const offsets = undo(tics);
    this.count = count;
    this.born = offsets[0];
    if (offsets.length > 1) this.rows = new Map(span(0, count - 1).map((row) => [lastUpTo(offsets, row) + row, row]));
    this.columns = new Map(fields.map((field, i) => [field, undo(values[i])]));
  }

  row(tic) {
    if (this.rows) return this.rows.get(tic);
    return tic >= this.born && tic < this.born + this.count ? tic - this.born : undefined;
  }

  get(field, tic) {
    const [column, row] = [this.columns.get(field), this.row(tic)];
    return column && row !== undefined ? lastUpTo(column, row) : undefined;
  }
}

/** One trace. An object is named by `{kind, number}`. */
class Track {
  constructor({ name, tables, inputs }, index) {
    this.name = name;
    this.inputs = inputs;
    this.style = `s${index % 4}`;
    this.tables = tables;
    for (const table of Object.values(tables).filter(Boolean)) {
      table.objects = new Map(table.objects.map((o) => [o.number, new History(table.fields, o)]));
    }
  }

  /** Whether the trace lists this kind of object on the tic at all. */
  covers(kind, tic) {
    const table = this.tables[kind];
    return Boolean(table) && table.start <= tic && tic <= table.end;
  }

  history({ kind, number }) {
    return this.tables[kind]?.objects.get(number);
  }

  /** A long run lists things only on every few tics, and numbers those samples as if they were tics. */
  sample({ kind }, tic) {
    const { start, step } = this.tables[kind];
    return start + Math.floor((tic - start) / step);
  }

  has(object, tic) {
    return this.history(object)?.row(this.sample(object, tic)) !== undefined;
  }

  get(object, field, tic) {
    return this.history(object)?.get(field, this.sample(object, tic));
  }

  /** The first tic on which it lists an object. */
  born(object) {
    const [history, table] = [this.history(object), this.tables[object.kind]];
    return history && table.start + (history.born - table.start) * table.step;
  }

  /** In map units, if the object is in a level. */
  position(object, tic) {
    const [x, y] = [this.get(object, "x", tic), this.get(object, "y", tic)];
    if (x === undefined || y === undefined || this.get(object, "game_state", tic)) return null;
    return [x / FRACUNIT, y / FRACUNIT];
  }
}

class ExplorerData {
  static async load(packed) {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new ExplorerData(await new Response(stream).json());
  }

  constructor(data) {
    Object.assign(this, data);
    this.tracks = data.tracks.map((track, index) => new Track(track, index));
    this.reference = this.tracks[data.reference];
    this.objects = KINDS.flatMap((kind) => {
      const numbers = new Set(this.tracks.flatMap((t) => [...(t.tables[kind]?.objects.keys() ?? [])]));
      return [...numbers].sort((a, b) => a - b).map((number) => ({ kind, number }));
    });
    this.fields = Object.fromEntries(
      KINDS.map((kind) => [kind, [...new Set(this.tracks.flatMap((t) => t.tables[kind]?.fields ?? []))]]),
    );
    const named = this.objects.find((o) => o.kind === this.first?.kind && o.number === this.first?.number);
    this.subject = named ?? this.objects[0] ?? { kind: "player", number: 0 };
  }

  ofKind(kind) {
    return this.objects.filter((object) => object.kind === kind);
  }

  /** The map shown on a tic, and the tics for which it is shown. */
  stage(tic) {
    const index = this.mapStarts.findLastIndex(([start]) => start <= tic);
    const [start, name] = this.mapStarts[index];
    const end = (this.mapStarts[index + 1]?.[0] ?? Infinity) - 1;
    return { name, level: this.levels[name], start: Math.max(start, this.start), end: Math.min(end, this.end) };
  }

  /** The reference's value, or that of any trace that has one. */
  get(object, field, tic) {
    const values = [this.reference, ...this.tracks].map((track) => track.get(object, field, tic));
    return values.find((value) => value !== undefined);
  }

  position(object, tic) {
    return [this.reference, ...this.tracks].map((track) => track.position(object, tic)).find(Boolean);
  }

  title(object, tic) {
    const type = object.kind === "thing" ? this.get(object, "type", tic) : undefined;
    const name = type === undefined ? "" : ` (${this.thingTypes[type] ?? `type ${type}`})`;
    return `${object.kind} ${object.number}${name}`;
  }

  fieldDiffers(object, field, tic) {
    if (this.isRun || this.ignored.includes(field)) return false;
    let seen;
    for (const track of this.tracks) {
      const value = track.get(object, field, tic);
      if (value !== undefined && value !== (seen ??= value)) return true;
    }
    return false;
  }

  /** Whether the traces disagree about a field of the object, or about its being there. */
  differs(object, tic) {
    if (this.isRun) return false;
    const witnesses = this.tracks.filter((t) => object.kind === "player" || t.covers(object.kind, tic));
    if (new Set(witnesses.map((track) => track.has(object, tic))).size > 1) return true;
    return this.fields[object.kind].some((field) => this.fieldDiffers(object, field, tic));
  }

  /** How far a track is from the reference. Angles take the short way round. */
  gap(track, object, field, tic) {
    const gap = track.get(object, field, tic) - this.reference.get(object, field, tic);
    return this.units[field] === "angle" && !Number.isNaN(gap) ? gap | 0 : gap;
  }

  /** As units.readable writes it. */
  readable(field, raw) {
    switch (this.units[field]) {
      case "fixed":
        return (raw / FRACUNIT).toFixed(5);
      case "angle":
        return `${((raw * 360) / 2 ** 32).toFixed(8).replace(/\.?0+$/, "")}°`;
      case "bits":
        return `0x${(raw >>> 0).toString(16).padStart(8, "0")}`;
      default:
        return String(raw);
    }
  }
}
