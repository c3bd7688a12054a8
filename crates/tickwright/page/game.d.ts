// The script that `tickwright ship` makes from the game's program.

/** Compiles the program, and runs its `main`. */
export default function start(options: { module_or_path: Response }): Promise<unknown>;
