/** Builds elements. Text only ever becomes text nodes, so nobody's name can become markup. */

export type Child = Node | string | false | null | undefined;
type Tag = keyof HTMLElementTagNameMap;

export function h<Name extends Tag>(
  tag: Name,
  props: string | Partial<HTMLElementTagNameMap[Name]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  const element = document.createElement(tag);
  Object.assign(element, typeof props === "string" ? { className: props } : props);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function button(label: Child, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", "field", h("span", {}, label), control);
}

export function optionsOf(choices: string[], value: string): HTMLOptionElement[] {
  return choices.map((choice) => new Option(choice, choice, choice === value, choice === value));
}

export function select(label: string, choices: string[], value: string): HTMLSelectElement {
  return h("select", { ariaLabel: label }, ...optionsOf(choices, value));
}

/** Leaves the page alone if nothing has changed. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Builds the children again only when `keys` change. */
export function arrange(
  parent: HTMLElement,
  keys: string[],
  build: (key: string) => HTMLElement,
): void {
  const shape = JSON.stringify(keys);
  if (parent.dataset.shape !== shape) parent.replaceChildren(...keys.map(build));
  parent.dataset.shape = shape;
}

/** Replaces only the rows that differ, which spares a click or a selection on the rest. */
export function setRows(parent: HTMLElement, rows: HTMLElement[]): void {
  rows.forEach((fresh, i) => {
    const old = parent.children[i];
    if (!old) parent.append(fresh);
    else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  });
  while (parent.children.length > rows.length) parent.lastChild?.remove();
}

export function tableRow(cell: "th" | "td", cells: Child[], className = ""): HTMLElement {
  return h("tr", className, ...cells.map((each) => h(cell, {}, each)));
}

/** Offers ids under labels of their own. An open menu stays so while those are the same. */
export function setOptions(
  menu: HTMLSelectElement,
  labels: Map<string, string>,
  chosen = "",
): void {
  const options = [...labels].map(([id, label]) => new Option(label, id));
  setRows(menu, options);
  if (menu.value !== chosen && labels.has(chosen)) menu.value = chosen;
}

export const percent = (share: number): string => `${share * 100}%`;
