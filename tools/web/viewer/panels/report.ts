/** A bug report: it marks the moment, asks what was odd, and saves the clip with its aftermath. */
import { CamberError, type Client, type Marked } from "camber-client";
import { api } from "../address.js";
import { button, h, labelled, setText } from "../dom.js";
import { explainInOneLine } from "../failure.js";
import { download } from "../share.js";
import { complain } from "./toast.js";

const REPLAY_CLIP_S = 10;
/** A mark's clip runs 2 s past it, and the server stores a run a second at a time. */
const AFTERMATH_S = 3.25;
/** So that it has at most the 2,000 bytes that a note may. */
const NOTE_LETTERS = 600;

const fileName = (run: string, tick: number): string => `camber-${run}-${tick}.db`;

/** A run that is played back takes no marks, so there the clip is just the ticks around. */
export async function saveClip({ welcome, snapshot: { tick } }: Client): Promise<void> {
  const run = welcome.playback?.run ?? "";
  const ticks = REPLAY_CLIP_S * welcome.tickRate;
  const clip = { from: Math.max(tick - ticks, 0), to: tick + ticks };
  download(await api().report(run, clip), fileName(run, tick));
}

/** It also resolves if no more will come of the run. */
function aftermath(client: Client, { run, tick }: Marked): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      const { welcome, snapshot, state } = client;
      const goesOn = state !== "closed" && welcome.run === run && welcome.clock === "realtime";
      if (goesOn && snapshot.tick < tick + AFTERMATH_S * welcome.tickRate) return;
      for (const stop of stops) stop();
      resolve();
    };
    const stops = [client.on("snapshot", check), client.on("state", check)];
    check();
  });
}

export class ReportForm {
  readonly #title = h("h2");
  readonly #note = h("input", { maxLength: NOTE_LETTERS, enterKeyHint: "done" });
  readonly #status = h("p", { role: "status" });
  readonly #save = h("button", "primary", "Save the report");
  readonly element = h(
    "form",
    { className: "panel card report", hidden: true, onsubmit: (event) => this.#submit(event) },
    this.#title,
    labelled("What was odd?", this.#note),
    this.#status,
    h(
      "div",
      "actions",
      this.#save,
      button("Cancel", () => this.#close()),
    ),
  );
  #marked?: Promise<Marked>;
  /** Kept for a second try at saving, since a mark takes its note only once. */
  #noted?: { asked: Promise<Marked>; note: string; marked: Marked };

  constructor(private readonly client: Client) {
    this.#note.onkeydown = (event) => {
      if (event.code === "Escape") this.#close();
    };
  }

  /** The mark is stored at once, so it outlives a tab that is closed before the note is in. */
  open(): void {
    if (this.element.hidden) this.#mark();
    this.#note.focus();
  }

  #mark(): void {
    this.#marked = this.client.mark();
    this.#marked.then(
      ({ tick }) => setText(this.#title, `Tick ${tick} is marked`),
      (cause) => {
        this.#close();
        complain(cause);
      },
    );
    setText(this.#title, "Marking…");
    this.#say("");
    this.#note.value = "";
    this.element.hidden = this.#save.disabled = false;
  }

  #close(): void {
    this.element.hidden = true;
    this.#note.blur();
  }

  #say(text: string, kind = ""): void {
    Object.assign(this.#status, { textContent: text, className: kind });
  }

  async #submit(event: Event): Promise<void> {
    event.preventDefault();
    const asked = this.#marked;
    if (!asked) return;
    this.#save.disabled = true;
    this.#note.blur();
    this.#say("Recording what comes next…");
    try {
      const note = this.#note.value.trim();
      if (this.#noted?.asked !== asked || this.#noted.note !== note)
        this.#noted = { asked, note, marked: await this.#addNote(await asked, note) };
      const { marked } = this.#noted;
      await aftermath(this.client, marked);
      const { run, tick, mark } = marked;
      download(await api().report(run, { mark }), fileName(run, tick));
      if (asked === this.#marked) this.#close();
    } catch (cause) {
      this.#say(explainInOneLine(cause), "problem");
      this.#save.disabled = false;
    }
  }

  /** After a lost connection the server does not know whose mark it was, so it gets a twin. */
  async #addNote(marked: Marked, note: string): Promise<Marked> {
    if (!note) return marked;
    return this.client.note(note).catch(async (cause) => {
      const forgotten = cause instanceof CamberError && cause.code === "not_now";
      if (!forgotten || this.client.welcome.run !== marked.run) throw cause;
      const { mark } = await this.client.request({ type: "mark", tick: marked.tick, note });
      return { ...marked, mark: Number(mark) };
    });
  }
}
