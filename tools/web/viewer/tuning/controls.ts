/** A control for each type of prop. */
import type { Field } from "camber-client";
import { h, select } from "../dom.js";

const SLIDER_STEPS = 200;
/** A field's range is what loads, not what is sensible, so a slider spans this many times its value. */
const SLIDER_REACH = 3;

type Send = (value: unknown) => void;

interface Control {
  element: HTMLElement;
  show(value: unknown): void;
}

/** The slider keeps the scale of `usual`, so that the same place on it is always the same value. */
function numberControl(field: Field, usual: unknown, send: Send): Control {
  const { min = -Infinity, max = Infinity } = field;
  const size = Math.max(Math.abs(Number(usual ?? 0)), Math.abs(Number(field.default ?? 0)));
  const reach = SLIDER_REACH * size || 10;
  const [low, high] = [Math.max(min, -reach), Math.min(max, reach)];
  const fine = 10 ** Math.floor(Math.log10((high - low) / SLIDER_STEPS || 1));
  const step = String(field.type === "integer" ? 1 : fine);
  const slider = h("input", { type: "range", min: `${low}`, max: `${high}`, step, tabIndex: -1 });
  const box = h("input", { type: "number", step: "any" });
  slider.oninput = () => {
    box.value = slider.value;
  };
  slider.onchange = box.onchange = () => {
    if (box.value === "") return;
    slider.value = box.value;
    send(box.valueAsNumber);
  };
  const show = (value: unknown): void => {
    slider.value = box.value = String(value ?? "");
  };
  return { element: h("span", "number", box, slider), show };
}

export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** Vectors, colours and the like are edited as JSON, or as bare text where that is not JSON. */
function textControl(field: Field, send: Send): Control {
  const box = h("input");
  box.onchange = () => {
    try {
      send(field.type === "text" ? box.value : JSON.parse(box.value));
    } catch {
      send(box.value);
    }
  };
  return { element: box, show: (value) => Object.assign(box, { value: asText(value) }) };
}

export function controlOf(name: string, field: Field, usual: unknown, send: Send): Control {
  if (field.type === "number" || field.type === "integer") return numberControl(field, usual, send);
  if (field.type === "boolean") {
    const box = h("input", { type: "checkbox", onchange: () => send(box.checked) });
    return { element: box, show: (value) => Object.assign(box, { checked: value === true }) };
  }
  if (!field.choices) return textControl(field, send);
  const menu = select(name, field.choices, "");
  menu.onchange = () => send(menu.value);
  return { element: menu, show: (value) => Object.assign(menu, { value }) };
}
