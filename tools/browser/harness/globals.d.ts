// What the game's page puts in its global scope, and what probes.js adds.

declare var tickwrightReadout: string | undefined;
declare var tickwright: { open(file: File): Promise<void> };

declare var storageWrites: { begun: number; ended: number };
declare var firstDrawnAt: number | undefined;
declare var loudness: () => number;
declare var pad: { axes: number[]; buttons: { pressed: boolean; value: number }[] };
