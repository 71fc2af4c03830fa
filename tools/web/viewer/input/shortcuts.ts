/** Which keys are the page's, and which a control's. */

const TAKES_TEXT = "input:not([type=range], [type=checkbox], [type=number])";

/** Whether the key is meant for a form's control or for the browser. */
export function isForOthers({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("button, summary, [type=checkbox]")) return ["Enter", "Space"].includes(code);
  // A number or a menu has no use for letters, so those drive whatever has the focus.
  if (target.matches("[type=number], select")) return !code.startsWith("Key");
  return target.matches(TAKES_TEXT);
}

/** An action returns false to leave the key to the browser. */
export function listenToShortcuts(
  actions: Record<string, (event: KeyboardEvent) => unknown>,
  signal: AbortSignal,
): void {
  const onKey = (event: KeyboardEvent): void => {
    const action = isForOthers(event) ? undefined : actions[event.code];
    if (action && action(event) !== false) event.preventDefault();
  };
  addEventListener("keydown", onKey, { signal });
}

/** Escape gives the keys back from any control, and so does a letter that it has no use for. */
export function releaseFocusByKey(signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent): void => {
    const { target, code } = event;
    if (!(target instanceof HTMLElement) || target === document.body) return;
    if (code !== "Escape" && (isForOthers(event) || !code.startsWith("Key"))) return;
    event.preventDefault();
    target.blur();
  };
  addEventListener("keydown", onKey, { signal });
}
