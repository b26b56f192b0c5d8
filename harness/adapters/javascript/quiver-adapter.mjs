// Connects a JavaScript game to Quiver, the regression harness for turn-based games.
//
// Write a class with the methods of `Engine` and pass it to `serve`. A beta build can also keep a
// `Journal`. This file needs only Node 20, and may be copied into a project (MIT OR Apache-2.0).

import { Buffer, isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { appendFileSync, createReadStream, openSync, writeFileSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";

/**
 * A position. A BigInt, Map, Set or typed array may stand wherever JSON values do.
 * @typedef {object} Observation
 * @property {unknown} state Everything that matters.
 * @property {string | string[]} [phase] Where play stands, such as `naval-combat/search`.
 * @property {string[]} [to_act] Those who must decide next.
 * @property {unknown} [result] Present once the game is over.
 * @property {unknown[]} [legal] Every decision now allowed; left out unless the list is complete.
 * @property {string[]} [violations] The engine's own invariants that do not hold.
 */

/**
 * @template T
 * @typedef {T | Promise<T>} Awaitable
 */

/**
 * One game. `serve` makes a new instance for each, then calls `start` or `load`. Define an optional
 * method and Quiver is told that the engine offers it. Integers beyond 2^53 arrive as BigInt.
 * @typedef {object} Engine
 * @property {(setup: any, seed: number, step: Step) => unknown} start Begins a game. The same setup
 *   and seed must always give the same game.
 * @property {(decision: any, step: Step) => unknown} apply Makes a decision.
 * @property {() => Awaitable<Observation>} observe Reports the position.
 * @property {() => Awaitable<string | Uint8Array>} [save] Writes the game, generator included.
 * @property {(save: Buffer) => unknown} [load] Resumes a game from what `save` wrote.
 * @property {(path: string) => unknown} [saveFile] Instead of `save`, to write saves by name.
 * @property {(path: string) => unknown} [loadFile] Instead of `load`, to read saves by name.
 * @property {() => unknown} [undo] Takes back the last decision.
 * @property {(seed: number) => unknown} [suggest] Asks the game's own bot; nothing stops play.
 * @property {() => Awaitable<string>} [picture] An SVG document, or lines for a fixed-width font.
 * @property {(what: string, value: any) => unknown} [mirror] Swaps the sides in a `setup`, `save`,
 *   `decision` or `observation`. The first two may be asked of an instance that has not started.
 * @property {(seat: string) => unknown} [takeSeat] Makes a game just started or loaded run as one
 *   player's machine in a network game.
 */

/**
 * @typedef {object} About
 * @property {string} [name]
 * @property {string} [version]
 * @property {string[]} [phases] Every phase, in order of play, so that coverage can name the missing.
 * @property {string[]} [marks] Every mark.
 * @property {boolean} [rolls] True if every die goes through `Step.roll`, so that plays can store it.
 */

const PROTOCOL = 1;
const MARKER = "@quiver ";
const FULL_PIPE_PAUSE_MS = 0.1;
const OBSERVED = ["state", "phase", "to_act", "result", "legal", "violations"];
const METHODS_FOR_CAPABILITY = /** @type {const} */ ({
  save: ["save", "saveFile"],
  files: ["saveFile"],
  undo: ["undo"],
  suggest: ["suggest"],
  picture: ["picture"],
  mirror: ["mirror"],
  seats: ["takeSeat"],
});

/** Throw this when the rules say no. Anything else thrown means that the engine failed. */
export class Refused extends Error {}

/** Collects the dice and marks of one step, and substitutes the dice that a play has stored. */
export class Step {
  /** @type {{for: string, sides: number, value: number}[]} */
  rolls = [];
  /** @type {Set<string>} */
  marks = new Set();
  #supplied;

  /** @param {Iterable<number>} rolls */
  constructor(rolls = []) {
    this.#supplied = [...rolls];
  }

  /**
   * Reports a die that the game's generator drew as `drawn`, and returns the value to play.
   * Always draw, so that the generator advances the same way with and without stored rolls.
   * @param {string} purpose @param {number} sides @param {number} drawn
   */
  roll(purpose, sides, drawn) {
    const supplied = this.#supplied.shift() ?? drawn;
    const value = supplied >= 1 && supplied <= sides ? supplied : drawn;
    this.rolls.push({ for: purpose, sides, value });
    return value;
  }

  /** Reports that a named thing happened, for coverage. @param {string} name */
  mark(name) {
    this.marks.add(name);
  }
}

/**
 * Speaks the protocol until the input closes, then exits. What the game prints becomes its log.
 * Under `quiver debug`, requests come from the file that `QUIVER_REQUESTS` names.
 * @param {new () => Engine} Game @param {About} about
 */
export async function serve(Game, about = {}) {
  const requests = process.env.QUIVER_REQUESTS;
  const { QUIVER_REPLIES, QUIVER_STOP } = requests ? process.env : {};
  const replies = QUIVER_REPLIES ? openSync(QUIVER_REPLIES, "w") : 1;
  if (!requests) process.stdout.write = process.stderr.write = writeToLog;
  const server = new Server(Game, about, QUIVER_STOP);
  for await (const line of lines(requests ? createReadStream(requests) : process.stdin)) {
    writeAll(replies, Buffer.from(`${MARKER}${await server.reply(line)}\n`));
  }
  // A timer that the game left running must not keep the process alive.
  process.exit();
}

/**
 * Appends each decision to a play file, which `quiver repro` turns into a bug with a case.
 * Call `decision` before applying it: the one that crashes matters most.
 */
export class Journal {
  #path;

  /** @private @param {string} path @param {object} header */
  constructor(path, header) {
    this.#path = resolve(path);
    writeFileSync(this.#path, `${encode({ quiver: 1, ...header })}\n`, { flag: "wx" });
  }

  /**
   * Begins the journal of a new game, played on `version`. Fails if the file exists.
   * @param {string} path @param {string} version @param {unknown} setup @param {number} seed
   */
  static start(path, version, setup, seed) {
    return new Journal(path, { version, setup, seed });
  }

  /**
   * Begins the journal of a game loaded from `save`. Fails if the file exists.
   * @param {string} path @param {string} version @param {string | Uint8Array} save
   */
  static load(path, version, save) {
    return new Journal(path, { version, ...saveMember(save) });
  }

  /** Records a decision that is about to be applied. @param {unknown} decision */
  decision(decision) {
    appendFileSync(this.#path, `${encode({ decision })}\n`);
  }

  /** Records that the last decision is about to be taken back. */
  undo() {
    appendFileSync(this.#path, `${encode({ undo: true })}\n`);
  }
}

class Server {
  /** @type {Engine | undefined} */
  #game;
  #step = 0;

  /** @param {new () => Engine} Game @param {About} about @param {string | undefined} stop */
  constructor(Game, about, stop) {
    this.Game = Game;
    this.about = about;
    this.stop = stop;
  }

  /** Calling a method that the game lacks throws, which is the right reply. */
  get game() {
    if (!this.#game) throw new Error("no game is in progress: start or load one");
    return /** @type {Required<Engine>} */ (this.#game);
  }

  /** @param {string} line */
  async reply(line) {
    try {
      const members = Object.entries(decode(line)).filter(([, value]) => value !== null);
      return encode(await this.answer(Object.fromEntries(members)));
    } catch (error) {
      if (error instanceof Refused) return encode({ refused: error.message || "no reason given" });
      console.error(error);
      return encode({ error: describe(error) });
    }
  }

  /** @param {Record<string, any>} request */
  async answer(request) {
    const step = new Step(request.rolls);
    switch (request.op) {
      case "hello":
        return this.hello();
      case "start":
      case "load":
        await this.begin(request, step);
        return this.observe(step);
      case "apply":
        await this.play(this.#step + 1, this.game, "apply", request.decision ?? null, step);
        return this.observe(step);
      case "undo":
        await this.play(this.#step + 1, this.game, "undo");
        return this.observe(step);
      case "save":
        if (request.file === undefined) return saveMember(await this.game.save());
        await this.game.saveFile(request.file);
        return {};
      case "suggest":
        return { decision: (await this.game.suggest(request.seed ?? 1)) ?? undefined };
      case "picture": {
        const picture = await this.game.picture();
        return picture.trimEnd().endsWith("</svg>") ? { svg: picture } : { text: picture };
      }
      case "mirror":
        return this.mirror(request);
      default:
        throw new Error(`unknown op ${encode(request.op ?? null)}`);
    }
  }

  hello() {
    const { name = this.Game.name, version = "unknown", phases, marks, rolls } = this.about;
    const game = new this.Game();
    const can = Object.entries(METHODS_FOR_CAPABILITY)
      .filter(([, methods]) => methods.some((method) => typeof game[method] === "function"))
      .map(([capability]) => capability);
    if (rolls) can.push("rolls");
    return { protocol: PROTOCOL, name, version, can: can.sort(), phases, marks };
  }

  /** @param {Record<string, any>} request @param {Step} step */
  async begin({ op, setup = {}, seed = 1, file, save, save_base64, seat }, step) {
    this.#game = undefined;
    const game = /** @type {Required<Engine>} */ (new this.Game());
    if (op === "start") await this.play(0, game, "start", setup, seed, step);
    else if (file !== undefined) await this.play(0, game, "loadFile", file);
    else if (save_base64 === undefined) await this.play(0, game, "load", Buffer.from(save));
    else await this.play(0, game, "load", Buffer.from(save_base64, "base64"));
    if (seat !== undefined) await game.takeSeat(seat);
    this.#game = game;
  }

  /** @param {number} step @param {any} game @param {keyof Engine} method @param {unknown[]} given */
  async play(step, game, method, ...given) {
    this.#step = step;
    if (typeof game[method] !== "function") throw new TypeError(`this engine has no ${method}`);
    if (String(step) === this.stop) {
      await awaitDebugger(step);
      // The step is next: step into it, or set a breakpoint and continue.
      debugger; // eslint-disable-line no-debugger
    }
    await game[method](...given);
  }

  /** @param {Record<string, any>} request */
  async mirror(request) {
    const what = ["setup", "save", "decision", "observation"].find((name) => name in request);
    if (!what) throw new Error("mirror needs setup, save, decision or observation");
    const game = /** @type {Required<Engine>} */ (this.#game ?? new this.Game());
    return { [what]: await game.mirror(what, request[what]) };
  }

  /** @param {Step} step */
  async observe({ rolls, marks }) {
    const observation = await this.game.observe();
    // Quiver would pass over a misspelt member, and so never compare it.
    const stray = Object.keys(observation).find((name) => !OBSERVED.includes(name));
    if (stray) throw new Error(`observe returned "${stray}", not one of ${OBSERVED.join(", ")}`);
    return { ...observation, ...(rolls.length > 0 && { rolls }), ...(marks.size > 0 && { marks }) };
  }
}

/** Unless a debugger is there or is awaited, opens Node's own on the terminal. @param {number} step */
async function awaitDebugger(step) {
  const [inspector, { isatty }] = await Promise.all([import("node:inspector"), import("node:tty")]);
  if (inspector.url() && !process.env.QUIVER_WAIT) return;
  // With no terminal, Node's debugger would wait for ever at the end of its input.
  if (process.env.QUIVER_WAIT || !isatty(0)) {
    const waiting = `Process ${process.pid} is waiting before step ${step}.`;
    console.error(waiting, "Attach a debugger, then press Enter.");
    await new Promise((entered) => process.stdin.once("data", entered).once("end", entered));
    process.stdin.pause();
    return;
  }
  const { spawn } = await import("node:child_process");
  inspector.open(0, "127.0.0.1");
  const { host } = new URL(String(inspector.url()));
  const client = spawn(process.execPath, ["inspect", host], { stdio: "inherit" });
  process.on("exit", () => client.kill());
  inspector.waitForDebugger();
}

/**
 * Stands in for a stream's `write`, which queues what a full pipe cannot take. The end of the log
 * would then come after the reply, or be lost in a crash.
 * @param {string | Uint8Array} chunk @param {any[]} rest An encoding and a callback, if any.
 */
function writeToLog(chunk, ...rest) {
  const encoding = typeof rest[0] === "string" ? /** @type {BufferEncoding} */ (rest[0]) : "utf8";
  writeAll(2, typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
  if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1));
  return true;
}

/** @param {number} descriptor @param {Uint8Array} bytes */
function writeAll(descriptor, bytes) {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_PAUSE_MS);
    }
  }
}

/**
 * Splits only at line feeds: `readline` may also split inside a string, at U+2028.
 * @param {import("node:stream").Readable} input
 */
async function* lines(input) {
  let unfinished = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const parts = String(chunk).split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? "";
    yield* parts.filter((line) => line.trim());
  }
  if (unfinished.trim()) yield unfinished;
}

/** @param {string | Uint8Array} save */
function saveMember(save) {
  if (typeof save === "string") return { save };
  const bytes = Buffer.from(save);
  return isUtf8(bytes) ? { save: bytes.toString() } : { save_base64: bytes.toString("base64") };
}

/** Like `JSON.parse`, but an integer that a Number would round becomes a BigInt. @param {string} text */
function decode(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const tag = randomUUID();
  const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  const tagged = text.replace(stringOrNumber, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${tag}${token}"` : token,
  );
  return JSON.parse(tagged, (_, value) =>
    typeof value === "string" && value.startsWith(tag) ? BigInt(value.slice(tag.length)) : value,
  );
}

/**
 * Like `JSON.stringify`, which would hide differences by writing NaN as null and any Map as `{}`.
 * @param {any} value @param {string} path
 * @returns {string}
 */
function encode(value, path = "") {
  if (typeof value === "bigint") return String(value);
  if (value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (typeof value !== "object" || value instanceof Promise) {
    throw new TypeError(`${path} is ${String(value)}, which is not a JSON value`);
  }
  if (typeof value.toJSON === "function") return encode(value.toJSON(), path);
  if (!(value instanceof Map) && Symbol.iterator in value) {
    return `[${Array.from(value, (item, index) => encode(item, `${path}/${index}`)).join(",")}]`;
  }
  const members = (value instanceof Map ? [...value] : Object.entries(value))
    .filter(([, member]) => member !== undefined && typeof member !== "function")
    .map(([key, member]) => {
      const name = typeof key === "string" ? key : encode(key, path);
      return `${JSON.stringify(name)}:${encode(member, `${path}/${name}`)}`;
    });
  return `{${members.join(",")}}`;
}

/** Names the error and the last place in the game's own code that it passed through. @param {unknown} error */
function describe(error) {
  if (!(error instanceof Error)) return `the game threw ${String(error)}`;
  const place = (error.stack ?? "")
    .split("\n")
    .filter((line) => /^\s+at /.test(line) && !line.includes(import.meta.url))
    .filter((line) => !/[( ]node:/.test(line))
    .map((line) => /([^/\\]+:\d+):\d+\)?$/.exec(line)?.[1])
    .find(Boolean);
  return `${error.name}: ${error.message}${place ? ` at ${place}` : ""}`;
}
