// The other end of timers.js. It answers with a timer's id when that is due.

/** @type {Map<number, ReturnType<typeof setTimeout>>} */
const timers = new Map();

/** @param {number} id */
function answer(id) {
  timers.delete(id);
  postMessage(id);
}

addEventListener("message", ({ data: { id, milliseconds } }) => {
  if (milliseconds === undefined) {
    clearTimeout(timers.get(id));
    timers.delete(id);
  } else if (milliseconds > 0) {
    timers.set(id, setTimeout(answer, milliseconds, id));
  } else {
    answer(id);
  }
});
