import { useEffect, useEffectEvent } from "react";
import { ACTION_IDS, ACTIONS, type ActionId } from "../../main/protocol/actions.ts";
import { bindings, chordOf, here } from "./chords.ts";

let handlers: { id: ActionId; run(): void }[] = [];

/** The newest handler wins. Returns the function that removes it. */
export function handleAction(id: ActionId, run: () => void): () => void {
  const entry = { id, run };
  handlers.push(entry);
  return () => {
    handlers = handlers.filter((other) => other !== entry);
  };
}

/** Handles an action for as long as the component is mounted. */
export function useAction(id: ActionId, handler: () => void): void {
  const onAction = useEffectEvent(handler);
  useEffect(() => handleAction(id, () => onAction()), [id]);
}

export function isHandled(id: ActionId): boolean {
  return handlerOf(id) !== undefined;
}

/** Does what the action's chord would. Nothing happens while no mounted component handles it. */
export function runAction(id: ActionId): void {
  handlerOf(id)?.run();
}

function handlerOf(wanted: ActionId) {
  return handlers.findLast(({ id }) => id === wanted);
}

function handlerFor(event: KeyboardEvent) {
  const chord = chordOf(event);
  const isWithin = (selector: string) => event.target instanceof Element && event.target.closest(selector) !== null;
  if (!chord || isWithin("[data-recording]")) return undefined;
  // Ctrl with a letter and the function keys belong to the shell, and a terminal has its own find.
  if (/^(Ctrl\+[A-Z]|F\d+|(Ctrl\+Shift|Meta)\+F)$/.test(chord) && isWithin(".xterm")) return undefined;
  const bound = ACTION_IDS.find((id) => !ACTIONS[id].local && here(bindings.get()[id]) === chord);
  return bound && (ACTIONS[bound].shell || !isWithin("[data-modal]")) ? handlerOf(bound) : undefined;
}

export function useShortcuts(): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const handler = handlerFor(event);
      if (!handler) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) handler.run();
    }
    // Captured, because a terminal keeps every key that reaches it.
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, []);
}
