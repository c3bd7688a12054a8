// Gamepads, as changes since they were last read.

/** @typedef {(pad: number, part: number, value: number) => void} OnMove */
/** @typedef {(pad: number) => void} OnPad */

/**
 * @typedef {object} Handlers
 * @property {OnMove} onButton
 * @property {OnMove} onAxis
 * @property {OnPad} onPlugged
 * @property {OnPad} onUnplugged
 * @property {OnPad} onUnknown
 */

/** @type {Handlers | undefined} */
let handlers;
/** @type {Map<number, { buttons: number[], axes: number[] }>} By the pad's number. */
let lastRead = new Map();

/**
 * @param {OnMove} onButton
 * @param {OnMove} onAxis
 * @param {OnPad} onPlugged
 * @param {OnPad} onUnplugged
 * @param {OnPad} onUnknown It is called for a new pad that does not have the standard layout.
 */
export function watch(onButton, onAxis, onPlugged, onUnplugged, onUnknown) {
  handlers = { onButton, onAxis, onPlugged, onUnplugged, onUnknown };
}

/** @returns {Gamepad[]} None where the browser, or the site around a frame, forbids them. */
function connectedPads() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    return [];
  }
}

/**
 * @param {number} pad
 * @param {number[]} before
 * @param {number[]} after
 * @param {OnMove} onMove
 */
function reportChanges(pad, before, after, onMove) {
  for (const [part, value] of after.entries()) {
    if (value !== (before[part] ?? 0)) {
      onMove(pad, part, value);
    }
  }
}

export function read() {
  if (!handlers) {
    return;
  }
  /** @type {typeof lastRead} */
  const readNow = new Map();
  for (const pad of connectedPads()) {
    const before = lastRead.get(pad.index);
    const after = { buttons: pad.buttons.map((button) => button.value), axes: [...pad.axes] };
    if (!before) {
      handlers.onPlugged(pad.index);
    }
    if (!before && pad.mapping !== "standard") {
      handlers.onUnknown(pad.index);
    }
    reportChanges(pad.index, before?.buttons ?? [], after.buttons, handlers.onButton);
    reportChanges(pad.index, before?.axes ?? [], after.axes, handlers.onAxis);
    readNow.set(pad.index, after);
  }

  for (const pad of lastRead.keys()) {
    if (!readNow.has(pad)) {
      handlers.onUnplugged(pad);
    }
  }
  lastRead = readNow;
}
