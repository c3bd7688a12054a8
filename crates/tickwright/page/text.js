// Typing and the clipboard.
//
// Only a real field brings up a phone's keyboard, or an input method. So while the game has a field in focus,
// an unseen one lies over it. Its text goes to the game from here, and its other keys by way of the canvas.

import { canvas, element } from "./elements.js";
import { showNotice } from "./messages.js";

const field = element("#typing", HTMLInputElement);
/** The field is never empty, or a phone would not report Backspace. */
const PADDING = " ";
/** For how long after a tap on a field it still brings up the keyboard. */
const TAP_MILLISECONDS = 1000;

/** @type {DOMRect | undefined} Where the game's field is. */
let area;
/** @type {PointerEvent | undefined} The last press, if it was a finger's. */
let lastTap;
/** The field's text, as far as the game has been told of it. */
let reported = PADDING;
let typed = "";
let pasted = "";

/**
 * Says where the game's field is, in CSS pixels.
 * @param {number} left
 * @param {number} top
 * @param {number} width
 * @param {number} height
 */
export function placeField(left, top, width, height) {
  area = new DOMRect(left, top, width, height);
  Object.assign(field.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  // A keyboard that nobody has asked for would cover half of a phone.
  const isWanted = lastTap ? wasJustTapped() : !matchMedia("(pointer: coarse)").matches;
  if (isWanted && document.activeElement === canvas) {
    focusField();
  }
}

export function removeField() {
  area = undefined;
  if (document.activeElement === field) {
    canvas.focus();
  }
}

/** @returns {string | undefined} */
export function takeTyped() {
  const text = typed;
  typed = "";
  return text || undefined;
}

/** @returns {string | undefined} */
export function takePasted() {
  const text = pasted;
  pasted = "";
  return text || undefined;
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    showNotice({ title: "Copy this", text: "The browser does not let the game use the clipboard.", details: text });
  }
}

export async function paste() {
  try {
    pasted += await navigator.clipboard.readText();
  } catch {
    showNotice({
      title: "Paste it yourself",
      text: "The browser does not let the game read the clipboard. Press Ctrl+V or Cmd+V in the box, or type in it.",
    });
  }
}

/** @returns {boolean} */
function wasJustTapped() {
  if (!area || !lastTap || performance.now() - lastTap.timeStamp > TAP_MILLISECONDS) {
    return false;
  }
  const { clientX: x, clientY: y } = lastTap;
  return x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
}

function focusField() {
  field.focus({ preventScroll: true });
  resetField();
}

function resetField() {
  field.value = PADDING;
  reported = PADDING;
}

/** Tells the game how the field's text has changed, as keys that are pressed at its end. */
function reportText() {
  const before = [...reported];
  const after = [...field.value];
  let kept = 0;
  while (kept < before.length && before[kept] === after[kept]) {
    kept += 1;
  }
  for (let count = kept; count < before.length; count += 1) {
    for (const type of ["keydown", "keyup"]) {
      canvas.dispatchEvent(new KeyboardEvent(type, { key: "Backspace", code: "Backspace" }));
    }
  }
  typed += after.slice(kept).join("");
  reported = field.value;
}

/** @param {KeyboardEvent} event */
function passKeyOn(event) {
  const { type, key, location, repeat, ctrlKey, shiftKey, altKey, metaKey } = event;
  const isShortcut = (ctrlKey && !altKey) || metaKey;
  const makesText = [...key].length === 1 || ["Dead", "Process", "Unidentified"].includes(key);
  if (event.isComposing || (type === "keydown" && makesText && !isShortcut)) {
    return;
  }

  // A phone's keyboard names no physical key.
  const options = { key, code: event.code || key, location, repeat, ctrlKey, shiftKey, altKey, metaKey };
  const isForGame = !canvas.dispatchEvent(new KeyboardEvent(type, { ...options, cancelable: true }));
  // These would also edit the unseen field.
  const edits = !makesText || ["a", "x", "z"].includes(key.toLowerCase());
  if (isForGame || (isShortcut && edits && key !== "Insert")) {
    event.preventDefault();
  }
}

field.addEventListener("keydown", passKeyOn);
field.addEventListener("keyup", passKeyOn);
field.addEventListener("input", (event) => {
  reportText();
  if (!(event instanceof InputEvent && event.isComposing)) {
    resetField();
  }
});
field.addEventListener("compositionend", () => {
  reportText();
  resetField();
});
document.addEventListener("paste", (event) => {
  event.preventDefault();
  pasted += event.clipboardData?.getData("text/plain") ?? "";
});

canvas.addEventListener("pointerup", (event) => {
  lastTap = event.pointerType === "mouse" ? undefined : event;
  // Safari brings up its keyboard only during the tap itself.
  if (wasJustTapped()) {
    field.blur();
    focusField();
  }
});

// To the game, the canvas has the keyboard for as long as either of the two has it.
canvas.addEventListener(
  "blur",
  (event) => {
    if (event.relatedTarget === field) {
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);
field.addEventListener("focus", () => canvas.dispatchEvent(new FocusEvent("focus")));
field.addEventListener("blur", (event) => {
  if (event.relatedTarget !== canvas) {
    canvas.dispatchEvent(new FocusEvent("blur"));
  }
});
