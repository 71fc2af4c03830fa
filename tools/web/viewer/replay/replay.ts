/** All that a room gains by being a recording. It goes again when a car is taken over. */
import type { Client, View } from "camber-client";
import { api, linkTo, type Place, showAddress } from "../address.js";
import { button, h } from "../dom.js";
import type { Follower } from "../follow.js";
import { Loader } from "../loader.js";
import { sheet, smallScreen } from "../panels/sheet.js";
import { attempt, complain, requestButton } from "../panels/toast.js";
import { resultsTable } from "../race/results.js";
import { copyLink } from "../share.js";
import { MomentCard } from "./moment_card.js";
import {
  EVENT_KINDS,
  inOrder,
  type Moment,
  momentOfMark,
  momentsOfDrivers,
  momentsOfEvents,
} from "./moments.js";
import { openingOf } from "./opening.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

/** Safari refuses more than 100 changes of the address in 30 s. */
const ADDRESS_MS = 400;
const PINNED_S = 3600;

export class Replay {
  readonly #transport: Transport;
  readonly #markCard: MomentCard;
  readonly #eventCard: MomentCard;
  readonly #trouble = h("p", { className: "panel problem", role: "alert", hidden: true });
  readonly #table = h("div", "scrolls");
  readonly #marks: Moment[];
  readonly timeline: Timeline;
  readonly cards: HTMLElement[];
  readonly results = sheet("Results", "results", this.#table);
  /** For the header: the run that this one branched from. */
  readonly origin = h("small");
  readonly #events: Loader;
  readonly #pinnedFrom = new Set<number>();
  #lastTick = Infinity;

  constructor(
    private readonly client: Client,
    private readonly follower: Follower,
    place: Place,
    private readonly signal: AbortSignal,
  ) {
    const visit = (moment: Moment): void => this.#visit(moment);
    const extras = [
      button("Copy link", () => copyLink(this.#place), "share"),
      requestButton("Take over here", () => this.#takeOver(), "primary"),
    ];
    this.#events = new Loader(complain, signal);
    this.#transport = new Transport(client);
    this.#marks = inOrder(this.#transport.playback.marks.map(momentOfMark));
    this.#markCard = new MomentCard(client, visit);
    this.#eventCard = new MomentCard(client, visit);
    this.cards = [this.#trouble, this.#markCard.element, this.#eventCard.element];
    this.timeline = new Timeline(client, this.#transport, visit, extras, signal);
    this.timeline.moments = this.#marks;
    this.timeline.plots.element.hidden = smallScreen.matches && innerWidth > innerHeight;
    client.on("playback", ({ trouble, tick }) => {
      if (trouble || tick !== client.snapshot.tick)
        Object.assign(this.#trouble, { textContent: trouble ?? "", hidden: !trouble });
    });
    signal.addEventListener("abort", () => {
      for (const each of [...this.cards, this.timeline.element, this.results, this.origin])
        each.remove();
    });
    attempt(this.#open(place));
    attempt(this.#describe());
  }

  get hasResults(): boolean {
    return this.#table.hasChildNodes();
  }

  /** Playing through a mark brings up its note. */
  update({ tick, car }: View): void {
    this.timeline.update(car?.id);
    this.#pinEventsAround(this.#transport.tick);
    const { playing } = this.#transport;
    const passed = this.#marks.findLast((mark) => mark.tick > this.#lastTick && mark.tick <= tick);
    if (passed && playing) this.#markCard.show(passed);
    if (playing) this.#eventCard.hide();
    this.#lastTick = tick;
  }

  get #place(): Place {
    const { playback, tick } = this.#transport;
    const mark = this.#markCard.moment?.mark?.mark.toString();
    return { replay: playback.run, tick: String(tick), car: this.client.view().car?.id, mark };
  }

  #visit(moment: Moment): void {
    this.#transport.seek(moment.tick, true);
    this.follower.pick(moment.car);
    this.#eventCard.hide();
    (moment.mark ? this.#markCard : this.#eventCard).show(moment);
  }

  /** Someone else's playback room stays where they have it. */
  async #open(place: Place): Promise<void> {
    const { playback } = this.#transport;
    const changes = await api().runDrivers(playback.run);
    if (this.signal.aborted) return;
    const { tick, car, mark } = openingOf(place, playback, changes, this.client.welcome.tickRate);
    if (tick !== undefined && (place.room ?? "main") === "main") this.#transport.seek(tick, true);
    this.follower.pick(car);
    const noted = this.#marks.find((moment) => moment.mark === mark);
    if (noted) this.#markCard.show(noted);
    this.#addMoments(momentsOfDrivers(changes, playback.from));
    const keepUp = setInterval(() => showAddress(this.#place), ADDRESS_MS);
    this.signal.addEventListener("abort", () => clearInterval(keepUp));
  }

  #addMoments(moments: Moment[]): void {
    const { to } = this.#transport.playback;
    const within = moments.filter(({ tick }) => tick <= to);
    this.timeline.moments = inOrder([...this.timeline.moments, ...within]);
  }

  async #describe(): Promise<void> {
    const { run } = this.#transport.playback;
    const [info] = await api().runs({ run });
    if (info?.results.length) this.#table.append(resultsTable(info.results));
    if (info?.parent) {
      const href = linkTo({ replay: info.parent, tick: String(info.parentTick) });
      this.origin.append("from ", h("a", { href }, info.parent), ` at ${info.parentTick}`);
    }
    this.timeline.showDamage(await api().runDamage(run));
  }

  /** A room may run for days, so its events are read by the hour, as each is first shown. */
  #pinEventsAround(tick: number): void {
    const { run, from: first } = this.#transport.playback;
    const ticks = PINNED_S * this.client.welcome.tickRate;
    const from = tick - ((tick - first) % ticks);
    if (this.#pinnedFrom.has(from)) return;
    this.#events.want(String(from), async (signal) => {
      const events = await api().runEvents(run, Object.keys(EVENT_KINDS), {
        from,
        to: from + ticks - 1,
        signal,
      });
      this.#pinnedFrom.add(from);
      this.#addMoments(momentsOfEvents(this.client, events));
    });
  }

  async #takeOver(): Promise<void> {
    const { car } = this.client.view();
    if (!car) throw new Error("no driver is in the world at this tick");
    await this.client.takeOver(car.id);
  }
}
