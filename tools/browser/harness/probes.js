// Functions that run in a page before its own scripts. Each is sent as text, so it can use nothing
// else from this file.

/** Counts the transactions that write to IndexedDB, in `storageWrites`. */
export function watchStorage() {
  globalThis.storageWrites = { begun: 0, ended: 0 };
  const begin = IDBDatabase.prototype.transaction;
  /** @type {(this: IDBDatabase, ...parameters: Parameters<typeof begin>) => IDBTransaction} */
  const beginAndCount = function (stores, mode, options) {
    const transaction = begin.call(this, stores, mode, options);
    if (mode === "readwrite") {
      globalThis.storageWrites.begun += 1;
      for (const end of ["complete", "abort"]) {
        transaction.addEventListener(end, () => (globalThis.storageWrites.ended += 1));
      }
    }
    return transaction;
  };
  IDBDatabase.prototype.transaction = beginAndCount;
}

/** Notes the time of the first draw call, in `firstDrawnAt`. */
export function watchDrawing() {
  /** @type {any} */
  const gl = WebGL2RenderingContext.prototype;
  const names = ["drawArrays", "drawArraysInstanced", "drawElements", "drawElementsInstanced"];
  for (const name of names) {
    const draw = gl[name];
    gl[name] = function (/** @type {unknown[]} */ ...parameters) {
      globalThis.firstDrawnAt ??= performance.now();
      return draw.apply(this, parameters);
    };
  }
}

/** Adds `loudness()`: the largest sample that has gone to the speakers in the last moments. */
export function watchSound() {
  /** @type {AnalyserNode[]} */
  const taps = [];
  /** @type {any} */
  const node = AudioNode.prototype;
  const connect = node.connect;
  node.connect = function (/** @type {unknown[]} */ ...parameters) {
    if (parameters[0] instanceof AudioDestinationNode && this.context instanceof AudioContext) {
      const tap = new AnalyserNode(this.context, { fftSize: 32768 });
      connect.call(this, tap);
      // A node may be connected for each sound, and the oldest have long ended.
      if (taps.push(tap) > 64) taps.splice(1, 1);
    }
    return connect.apply(this, parameters);
  };

  globalThis.loudness = () => {
    let largest = 0;
    for (const tap of taps) {
      const samples = new Float32Array(tap.fftSize);
      tap.getFloatTimeDomainData(samples);
      for (const sample of samples) largest = Math.max(largest, Math.abs(sample));
    }
    return largest;
  };
}

/** Plugs in a gamepad with the standard layout. A test works it through `pad`. */
export function plugInGamepad() {
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
  const gamepad = {
    id: "Test pad",
    index: 0,
    connected: true,
    mapping: "standard",
    axes: [0, 0, 0, 0],
    buttons,
    get timestamp() {
      return performance.now();
    },
  };
  globalThis.pad = gamepad;
  Object.defineProperty(navigator, "getGamepads", { value: () => [gamepad, null, null, null] });
}
