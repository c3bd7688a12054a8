// Timers that keep their pace while the tab is hidden.
//
// A browser runs a hidden page's timers once a second, or once a minute. It leaves a worker's alone.

/** @type {Map<number, () => void>} */
const pending = new Map();
let lastId = 0;
/** @type {Worker | undefined} */
let worker;

/** Replaces `setTimeout` and `clearTimeout`, which the match and its connections sleep by. */
export function keepTimersRunning() {
  const clock = new Worker(new URL("timer_worker.js", import.meta.url));
  worker = clock;
  clock.addEventListener("message", ({ data: id }) => {
    const handler = pending.get(id);
    pending.delete(id);
    handler?.();
  });

  Object.assign(globalThis, {
    /** @type {(handler: (...values: unknown[]) => void, milliseconds?: number, ...values: unknown[]) => number} */
    setTimeout(handler, milliseconds = 0, ...values) {
      lastId += 1;
      pending.set(lastId, () => handler(...values));
      clock.postMessage({ id: lastId, milliseconds });
      return lastId;
    },
    /** @type {(id: number) => void} */
    clearTimeout(id) {
      if (pending.delete(id)) {
        clock.postMessage({ id });
      }
    },
  });
}

/** After a panic the program must not run again. */
export function stopTimers() {
  pending.clear();
  worker?.terminate();
}
