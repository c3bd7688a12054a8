// Words on the page, for what the game cannot say itself.

import { canvas, element, loading } from "./elements.js";
import { stopTimers } from "./timers.js";

const box = element("#message", HTMLElement);
const heading = element("#message h2", HTMLElement);
const paragraph = element("#message p", HTMLElement);
const details = element("#message pre", HTMLElement);
const button = element("#message button", HTMLButtonElement);

/**
 * @typedef {object} Message
 * @property {string} title
 * @property {string} text
 * @property {string} [details] Something to select and copy.
 */

/** @type {Message | undefined} */
let shown;
/** Whether the game is over, so that the message has to stay. */
let isFinal = false;

button.addEventListener("click", () => {
  if (isFinal) {
    location.reload();
  } else if (shown) {
    hideNotice(shown);
    canvas.focus();
  }
});

/**
 * Shows a message over the game, which goes on.
 * @param {Message} message
 */
export function showNotice(message) {
  if (isFinal) {
    return;
  }
  shown = message;
  heading.textContent = message.title;
  paragraph.textContent = message.text;
  details.textContent = message.details ?? "";
  button.textContent = "Close";
  box.hidden = false;
}

/**
 * Takes a message away, if it is the one that is shown.
 * @param {Message} message
 */
export function hideNotice(message) {
  if (shown === message && !isFinal) {
    shown = undefined;
    box.hidden = true;
  }
}

/** @param {Message} message */
function showFinal(message) {
  showNotice(message);
  isFinal = true;
  loading.hidden = true;
  button.textContent = "Reload";
  box.classList.add("final");
  document.exitFullscreen?.().catch(() => {});
}

/**
 * Says why there is nothing more to play.
 * @param {string} text
 */
export function showEnd(text) {
  showFinal({ title: document.title, text });
}

/**
 * Says that the game has failed. Only the first cause is shown, since others follow from it.
 * @param {string} cause
 */
export function showFailure(cause) {
  if (isFinal) {
    return;
  }
  console.error(cause);
  stopTimers();
  showFinal({
    title: "The game has stopped",
    text: "Reload the page to start it again. If you were in a match with others, that gets your seat back.",
    details: cause,
  });
}
