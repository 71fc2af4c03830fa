/** The home screen: rooms to join, a form to make one, and recorded runs. */
import { type Place, remember, setting } from "../address.js";
import { h, labelled } from "../dom.js";
import { roomForm } from "./room_form.js";
import { roomList } from "./rooms.js";
import { RunList } from "./runs.js";

function settingField(key: "name" | "token", label: string, props: Partial<HTMLInputElement>) {
  const oninput = (): void => remember(key, input.value);
  const input = h("input", { ...props, value: setting(key) ?? "", oninput });
  return labelled(label, input);
}

export function showHome(place: Place, signal: AbortSignal): void {
  document.title = "Camber";
  const box = (title: string, body: HTMLElement) => h("section", "box", h("h2", {}, title), body);
  const header = h(
    "header",
    {},
    h("img", { src: "viewer/icon.svg", alt: "" }),
    h("div", {}, h("h1", {}, "Camber"), h("p", {}, "Drive live, or go back to any tick.")),
    settingField("name", "Your name", { placeholder: "Driver", maxLength: 63 }),
    settingField("token", "Token", { type: "password", placeholder: "if the server asks" }),
  );
  const left = h(
    "div",
    "column",
    box("Rooms", roomList(signal)),
    box("New room", roomForm(signal)),
  );
  const right = box("Recorded runs", new RunList(place.search ?? "", signal).element);
  const licences = h("a", { href: "viewer/licences.txt" }, "Licences of the libraries and fonts");
  document.body.append(h("main", "home", header, left, right, h("footer", {}, licences)));
}
