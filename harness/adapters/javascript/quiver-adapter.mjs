// Connects a JavaScript game to Quiver, the regression harness for turn-based games.
//
// Write a class with the methods of `Engine` and pass it to `serve`. Call `ask` wherever the game
// would wait for the player. A beta build can also keep a `Journal`.
// This file needs only Node 20, and may be copied into a project (MIT OR Apache-2.0).

import { Buffer, isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { appendFileSync, fstatSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";
import { Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";

/**
 * A position. A BigInt, Map, Set or typed array may stand wherever JSON values do.
 * @typedef {object} Observation
 * @property {unknown} [state] Everything that matters; left out if Quiver reads it from saves.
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
 * @property {(decision: any, step: Step) => unknown} [apply] Makes a decision.
 * @property {(step: Step) => unknown} [run] Instead of `apply`: the game's own loop, which calls
 *   `ask` and returns when the game is over. It runs after `start`, `load` and `undo`. `step` is
 *   always the step being played.
 * @property {() => Awaitable<Observation>} observe Reports the position.
 * @property {() => Awaitable<string | Uint8Array>} [save] Writes the game, generator included.
 * @property {(save: Buffer) => unknown} [load] Resumes a game from what `save` wrote.
 * @property {(path: string) => unknown} [saveFile] Instead of `save`, to write saves by name.
 * @property {(path: string) => unknown} [loadFile] Instead of `load`, to read saves by name.
 * @property {(seed: number) => unknown} [reseed] Seeds the generator of a game just loaded, if its
 *   saves do not hold the generator.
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
const LONGEST_PAUSE_MS = 10;
const ASKS_WHILE_LEAVING = 100;
const DEEPEST = 120;
const OBSERVED = ["state", "phase", "to_act", "result", "legal", "violations"];
const METHODS_FOR_CAPABILITY = /** @type {const} */ ({
  save: ["save", "load", "saveFile", "loadFile"],
  files: ["saveFile", "loadFile"],
  undo: ["undo"],
  suggest: ["suggest"],
  picture: ["picture"],
  mirror: ["mirror"],
  seats: ["takeSeat"],
  reseed: ["reseed"],
});

/** Throw this when the rules say no. Anything else thrown means that the engine failed. */
export class Refused extends Error {}

/** Unwinds a game that Quiver has finished with. A game that catches it must throw it again. */
export class Abandoned extends Error {}

/** @type {(step: Step, faces?: Iterable<number>, purposes?: string[]) => void} */
let beginStep;

/** Collects the dice and marks of one step, and substitutes the dice that a play has stored. */
export class Step {
  /** @type {{for: string, sides: number, value: number}[]} */
  rolls = [];
  /** @type {Set<string>} */
  marks = new Set();
  /** @type {{value: number, purpose?: string, used?: boolean, lent?: boolean}[]} */
  #supplied = [];

  static {
    beginStep = (step, faces = [], purposes = []) => {
      step.#supplied = [...faces].map((value, at) => ({ value, purpose: purposes[at] }));
      step.rolls = [];
      step.marks = new Set();
    };
  }

  /** @param {Iterable<number>} rolls */
  constructor(rolls = []) {
    beginStep(this, rolls);
  }

  /**
   * Reports a die that the game's generator drew as `drawn`, and returns the value to play.
   * Always draw, so that the generator advances the same way with and without stored rolls.
   * @param {string} purpose @param {number} sides @param {number} drawn
   */
  roll(purpose, sides, drawn) {
    if (!(drawn >= 1 && drawn <= sides)) {
      throw new RangeError(`the die for ${purpose} drew ${drawn}, but its faces must be 1 to ${sides}`);
    }
    const supplied = this.#storedFace(purpose);
    const value = supplied >= 1 && supplied <= sides ? supplied : drawn;
    this.rolls.push({ for: purpose, sides, value });
    return value;
  }

  /** The next face of this purpose or, if the play has none at all, the next in order. @param {string} purpose */
  #storedFace(purpose) {
    const known = this.#supplied.some((face) => face.purpose === purpose);
    const face = this.#supplied.find((face) => !face.used && (known ? face.purpose === purpose : !face.lent));
    return face ? Object.assign(face, { used: known, lent: true }).value : 0;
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
  server = new Server(Game, about, new Requests(requests), replies, QUIVER_STOP);
  await server.answerAll();
  // A timer that the game left running must not keep the process alive.
  process.exit();
}

/**
 * Reports the position and returns the next decision. Call it anywhere in `run` or `apply`. It
 * needs `await` only if `observe` or another of the engine's methods is `async`.
 * @param {string} [phase] Takes the place of the observation's `phase`.
 * @param {Iterable<unknown>} [choices] Takes the place of `legal`. Any other decision is refused for you.
 * @returns {any}
 */
export function ask(phase, choices) {
  return drive(playing().ask(phase, choices));
}

/** Refuses the last decision without leaving the game's loop, which then asks again. @param {string} why */
export function refuse(why) {
  playing().refusal ??= new Refused(why);
}

/** @type {Server | undefined} */
let server;

function playing() {
  if (!server?.mayAsk) throw new Error("ask and refuse belong in run or apply, under serve, one at a time");
  return server;
}

/** @typedef {Generator<unknown, any, any>} Task It yields what the game's methods return. */

/**
 * Runs a task, waiting only for what is a promise, so that a game with no `async` needs no `await`.
 * @param {Task} task @param {IteratorResult<any>} next
 * @returns {any}
 */
function drive(task, next = task.next()) {
  while (!next.done && typeof next.value?.then !== "function") next = task.next(next.value);
  if (next.done) return next.value;
  return Promise.resolve(next.value).then(
    (value) => drive(task, task.next(value)),
    (error) => drive(task, task.throw(error)),
  );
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
   * @param {number} [seed] For a game that seeds its generator anew after loading.
   */
  static load(path, version, save, seed) {
    return new Journal(path, { version, ...saveMember(save), ...(seed !== undefined && { quiver: 2, seed }) });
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
  #step = new Step();
  #stepNumber = 0;
  /** @type {string | undefined} A request that must wait until the game has been left. */
  #putBack;
  #leaving = false;
  #asksWhileLeaving = 0;
  mayAsk = false;
  /** @type {Refused | undefined} */
  refusal;

  /**
   * @param {new () => Engine} Game @param {About} about @param {Requests} requests
   * @param {number} replies @param {string | undefined} stop
   */
  constructor(Game, about, requests, replies, stop) {
    this.Game = Game;
    this.about = about;
    this.requests = requests;
    this.replies = replies;
    this.stop = stop;
  }

  /** Calling a method that the game lacks throws, which is the right reply. */
  get game() {
    if (!this.#game) throw new Error("no game is in progress: start or load one");
    return /** @type {Required<Engine>} */ (this.#game);
  }

  async answerAll() {
    for (let line; (line = this.#putBack ?? (await this.requests.next())); ) {
      [this.#putBack, this.#leaving, this.#asksWhileLeaving] = [undefined, false, 0];
      await drive(this.reply(this.answer(line)));
    }
  }

  /** @param {string} [phase] @param {Iterable<unknown>} [choices] @returns {Task} */
  *ask(phase, choices) {
    if (this.#leaving) this.leave();
    /** @type {unknown[] | undefined} */
    const legal = choices && decode(encode([...choices], "/legal"));
    this.mayAsk = false;
    try {
      yield* this.reply(this.observe({ ...(phase && { phase }), ...(legal && { legal }) }));
      for (let line; (line = this.requests.nextNow()); ) {
        const request = readIfSound(line);
        if (["start", "load", "undo"].includes(request.op)) {
          this.#putBack = line;
          break;
        }
        const decision = request.decision ?? null;
        if (request.op !== "apply") yield* this.reply(this.answer(line));
        else if (legal && !legal.some((choice) => isDeepStrictEqual(choice, decision))) {
          this.send(encode({ refused: "that is not one of the choices" }));
        } else {
          if (this.beginStep(request)) {
            awaitDebugger(this.#stepNumber);
            // The step is next: step out to the game, or set a breakpoint and continue.
            debugger; // eslint-disable-line no-debugger
          }
          return decision;
        }
      }
      this.leave();
    } finally {
      this.mayAsk = true;
    }
  }

  leave() {
    this.#leaving = true;
    if (this.#asksWhileLeaving++ < ASKS_WHILE_LEAVING) throw new Abandoned("Quiver has finished with this game");
    if (this.#putBack) console.error("the game keeps asking: let Abandoned pass, or set fresh_process = true");
    process.exit(this.#putBack ? 1 : 0);
  }

  /** @param {Task} answer @returns {Task} */
  *reply(answer) {
    try {
      const members = yield* answer;
      if (!this.#leaving) this.send(encode(members));
    } catch (error) {
      if (this.#leaving) return;
      if (error instanceof Refused) return this.send(encode({ refused: error.message || "no reason given" }));
      console.error(error);
      this.send(encode({ error: describe(error) }));
    } finally {
      this.refusal = undefined;
    }
  }

  /** @param {string} reply */
  send(reply) {
    writeAll(this.replies, Buffer.from(`${MARKER}${reply}\n`));
  }

  /** @param {string} line @returns {Task} */
  *answer(line) {
    const request = read(line);
    switch (request.op) {
      case "hello":
        return this.hello();
      case "start":
      case "load":
        yield this.begin(request);
        yield this.run();
        return yield* this.observe();
      case "undo":
        yield this.call(request, this.game, "undo");
        yield this.run();
        return yield* this.observe();
      case "apply":
        yield this.apply(request);
        return yield* this.observe();
      case "save":
        return yield* this.save(request.file);
      case "suggest":
        return { decision: (yield this.game.suggest(request.seed ?? 1)) ?? undefined };
      case "picture": {
        const picture = yield this.game.picture();
        return picture.trimEnd().endsWith("</svg>") ? { svg: picture } : { text: picture };
      }
      case "mirror":
        return yield* this.mirror(request);
      default:
        throw new Error(`unknown op ${encode(request.op ?? null)}`);
    }
  }

  hello() {
    const { name = this.Game.name, version = "unknown", phases, marks, rolls } = this.about;
    const game = this.#game ?? new this.Game();
    const can = Object.entries(METHODS_FOR_CAPABILITY)
      .filter(([, methods]) => methods.some((method) => typeof game[method] === "function"))
      .map(([capability]) => capability);
    if (rolls) can.push("rolls");
    return { protocol: PROTOCOL, name, version, can: can.sort(), phases, marks };
  }

  /** @param {Record<string, any>} request */
  async begin(request) {
    const { op, setup = {}, seed, file, seat } = request;
    this.#game = undefined;
    const game = /** @type {Required<Engine>} */ (new this.Game());
    if (op === "start") await this.call(request, game, "start", setup, seed ?? 1, this.#step);
    else if (file !== undefined && "loadFile" in game) await this.call(request, game, "loadFile", file);
    else await this.call(request, game, "load", saveIn(request));
    if (op === "load" && seed !== undefined) await game.reseed?.(seed);
    if (seat !== undefined) await game.takeSeat(seat);
    this.#game = game;
  }

  /** Runs the game's own loop, if it has one. A loop that fails takes its game with it. */
  async run() {
    if (!this.hasLoop()) return;
    this.mayAsk = true;
    try {
      await this.game.run(this.#step);
    } catch (error) {
      if (!this.#leaving) this.#game = undefined;
      throw error;
    } finally {
      this.mayAsk = false;
    }
  }

  /** A game with `apply` may well have a method of its own called `run`. */
  hasLoop() {
    return typeof this.game.run === "function" && typeof this.game.apply !== "function";
  }

  /** @param {Record<string, any>} request */
  async apply(request) {
    if (this.hasLoop()) throw new Refused("the game is over");
    this.mayAsk = true;
    try {
      await this.call(request, this.game, "apply", request.decision ?? null, this.#step);
    } finally {
      this.mayAsk = false;
    }
  }

  /** Says whether a debugger should stop before it. @param {Record<string, any>} request */
  beginStep({ op, rolls, rolls_for }) {
    beginStep(this.#step, rolls, rolls_for);
    this.#stepNumber = op === "start" || op === "load" ? 0 : this.#stepNumber + 1;
    return String(this.#stepNumber) === this.stop;
  }

  /** @param {Record<string, any>} request @param {any} game @param {keyof Engine} method @param {unknown[]} given */
  async call(request, game, method, ...given) {
    if (typeof game[method] !== "function") throw new TypeError(`this engine has no ${method}`);
    if (this.beginStep(request)) {
      awaitDebugger(this.#stepNumber);
      // The step is next: step into it, or set a breakpoint and continue.
      debugger; // eslint-disable-line no-debugger
    }
    await game[method](...given);
  }

  /** @param {string | undefined} file @returns {Task} */
  *save(file) {
    const { game } = this;
    if (file !== undefined && typeof game.saveFile === "function") yield game.saveFile(file);
    else if (typeof game.save !== "function") throw new Refused("this engine has no save");
    else if (file === undefined) return saveMember(yield game.save());
    else writeFileSync(file, yield game.save());
    return {};
  }

  /** @param {Record<string, any>} request @returns {Task} */
  *mirror(request) {
    const what = ["setup", "save", "decision", "observation"].find((name) => name in request);
    if (!what) throw new Error("mirror needs setup, save, decision or observation");
    const game = /** @type {Required<Engine>} */ (this.#game ?? new this.Game());
    return { [what]: yield game.mirror(what, request[what]) };
  }

  /** @param {object} [question] @returns {Task} */
  *observe(question) {
    if (this.#leaving) return;
    if (this.refusal) throw this.refusal;
    const observation = yield this.game.observe();
    // Quiver would pass over a misspelt member, and so never compare it.
    const stray = Object.keys(observation).find((name) => !OBSERVED.includes(name));
    if (stray) throw new Error(`observe returned "${stray}", not one of ${OBSERVED.join(", ")}`);
    const { rolls, marks } = this.#step;
    const ending = !question && this.hasLoop() && { result: observation.result ?? "over" };
    return { ...observation, ...question, ...ending, ...(rolls.length > 0 && { rolls }), ...(marks.size > 0 && { marks }) };
  }
}

/** The lines of the input. It splits only at line feeds: `readline` may also split at U+2028. */
class Requests {
  /** @type {Buffer[]} */
  #unfinished = [];
  /** @type {string[]} */
  #lines = [];
  #ended = false;
  /** @type {Readable | undefined} */
  #input;
  #wake = () => {};

  /** @param {string | undefined} file */
  constructor(file) {
    if (file || fstatSync(0).isFile()) {
      this.#add(readFileSync(file || 0));
      this.#end();
      return;
    }
    // A prompt that was never turned into `ask` must wait, and not take a request for its answer.
    this.#input = process.stdin.removeAllListeners("data");
    Object.defineProperty(process, "stdin", { value: new Readable({ read() {} }), configurable: true });
    this.#input.on("readable", () => this.#wake()).on("end", () => this.#end());
  }

  /** Lets the game's timers and sockets run while it waits. */
  async next() {
    while (this.#needsMore()) await new Promise((wake) => (this.#wake = () => wake(undefined)));
    return this.#lines.shift();
  }

  /** Blocks, as the prompt that `ask` replaces would. */
  nextNow() {
    while (this.#needsMore()) {
      const chunk = readInput();
      if (chunk.length > 0) this.#add(chunk);
      else this.#end();
    }
    return this.#lines.shift();
  }

  #needsMore() {
    for (let chunk; this.#lines.length === 0 && (chunk = this.#input?.read()); ) this.#add(Buffer.from(chunk));
    return this.#lines.length === 0 && !this.#ended;
  }

  /** @param {Buffer} chunk */
  #add(chunk) {
    for (let end; (end = chunk.indexOf("\n")) >= 0; chunk = chunk.subarray(end + 1)) {
      const line = Buffer.concat([...this.#unfinished.splice(0), chunk.subarray(0, end)]).toString();
      if (line.trim()) this.#lines.push(line);
    }
    this.#unfinished.push(chunk);
  }

  #end() {
    this.#add(Buffer.from("\n"));
    this.#ended = true;
    this.#wake();
  }
}

/** A member that is null is absent. @param {string} line @returns {Record<string, any>} */
function read(line) {
  return Object.fromEntries(Object.entries(decode(line)).filter(([, value]) => value !== null));
}

/** @param {string} line */
function readIfSound(line) {
  try {
    return read(line);
  } catch {
    return {};
  }
}

/** @param {Record<string, any>} request */
function saveIn({ file, save, save_base64 }) {
  if (file !== undefined) return readFileSync(file);
  return save_base64 === undefined ? Buffer.from(save) : Buffer.from(save_base64, "base64");
}

/** Waits for standard input, which Node has set not to block. At its end, gives nothing. */
function readInput() {
  const chunk = Buffer.allocUnsafe(1 << 16);
  for (let pause = FULL_PIPE_PAUSE_MS; ; pause = Math.min(pause * 1.2, LONGEST_PAUSE_MS)) {
    try {
      return chunk.subarray(0, readSync(0, chunk));
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === "EOF") return chunk.subarray(0, 0);
      if (code !== "EAGAIN") throw error;
      sleep(pause);
    }
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Unless a debugger is there or is awaited, opens Node's own on the terminal. @param {number} step */
function awaitDebugger(step) {
  const load = createRequire(import.meta.url);
  const [inspector, { isatty }] = [load("node:inspector"), load("node:tty")];
  if (inspector.url() && !process.env.QUIVER_WAIT) return;
  // With no terminal, Node's debugger would wait for ever at the end of its input.
  if (process.env.QUIVER_WAIT || !isatty(0)) {
    const waiting = `Process ${process.pid} is waiting before step ${step}.`;
    console.error(waiting, "Attach a debugger, then press Enter.");
    readInput();
    return;
  }
  const { spawn } = load("node:child_process");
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
      sleep(FULL_PIPE_PAUSE_MS);
    }
  }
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
 * @param {any} value @param {string} path @param {object[]} holders
 * @returns {string}
 */
function encode(value, path = "", holders = []) {
  if (typeof value === "bigint") return String(value);
  if (value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (typeof value !== "object") throw new TypeError(`${path} is ${String(value)}, which is not a JSON value`);
  if (holders.includes(value) || holders.length > DEEPEST) {
    throw new TypeError(`${path} holds itself, or is nested too deeply for JSON: report an id`);
  }
  holders.push(value);
  const text = encodeObject(value, path, holders);
  holders.pop();
  return text;
}

/** @param {any} value @param {string} path @param {object[]} holders */
function encodeObject(value, path, holders) {
  if (typeof value.toJSON === "function") {
    const plain = value.toJSON();
    if (plain !== value) return encode(plain, path, holders);
  }
  /** @param {Iterable<[unknown, unknown]>} members */
  const encodeMembers = (members) =>
    [...members]
      .filter(([, member]) => member !== undefined && typeof member !== "function")
      .map(([key, member]) => {
        const name = typeof key === "string" ? key : encode(key, path, holders);
        return `${JSON.stringify(name)}:${encode(member, `${path}/${name}`, holders)}`;
      });
  const iterable = Symbol.iterator in value;
  if (!iterable && Object.prototype.toString.call(value) !== "[object Object]" && isNative(value.constructor)) {
    throw new TypeError(`${path} is a ${value.constructor.name}, which is not a JSON value`);
  }
  // A decision is the value that the game is given, so only the state gains members.
  const isState = path === "/state" || path.startsWith("/state/");
  const fields = encodeMembers(isState ? fieldsOf(value, path) : iterable ? [] : Object.entries(value));
  if (!iterable) return `{${fields.join(",")}}`;
  const items =
    value instanceof Map
      ? `{${encodeMembers(value).join(",")}}`
      : `[${Array.from(value, (item, index) => encode(item, `${path}/${index}`, holders)).join(",")}]`;
  return fields.length > 0 ? `{${fields.join(",")},"$items":${items}}` : items;
}

/** An object's fields and getters, and its class if another could stand in its place. @param {any} value @param {string} path */
function fieldsOf(value, path) {
  if (ArrayBuffer.isView(value)) return [];
  const names = Object.keys(value);
  // An array's indices come first.
  let indexed = Array.isArray(value) ? names.length : 0;
  while (indexed > 0 && !/^\d+$/.test(names[indexed - 1])) indexed--;
  const { classes, getters, secrets } = shapeOf(Object.getPrototypeOf(value));
  /** @type {[string, unknown][]} */
  const fields = [...new Set([...names.slice(indexed), ...getters])].map((name) => [name, value[name]]);
  if (classes === 0) return fields;
  const iterable = Symbol.iterator in value;
  // The one field of a class that can be iterated is where it keeps its items.
  const kept = [...secrets, ...names];
  if (iterable && !(value instanceof Array || value instanceof Map || value instanceof Set) && kept.length === 1) {
    if (secrets.length === 1 || typeof value[kept[0]] === "object") return [];
  }
  if (secrets.length > 0) {
    const remedy = `give ${value.constructor.name} a getter of that name, or a toJSON method`;
    throw new TypeError(`${path} has the private field ${secrets[0]}, which cannot be read: ${remedy}`);
  }
  const namesItsClass = iterable ? classes > 1 && fields.length > 0 : classes > 1 || fields.length === 0;
  return namesItsClass ? [/** @type {[string, unknown]} */ (["$type", value.constructor.name]), ...fields] : fields;
}

/** @typedef {{classes: number, getters: string[], secrets: string[]}} Shape */

/** @type {Map<object | null, Shape>} */
const SHAPES = new Map([[null, { classes: 0, getters: [], secrets: [] }]]);

/**
 * How many of the game's classes are in a prototype's chain, their getters, and their private
 * fields that have no getter. Only a class's source shows those.
 * @param {any} prototype @returns {Shape}
 */
function shapeOf(prototype) {
  let shape = SHAPES.get(prototype);
  if (shape) return shape;
  shape = shapeOf(Object.getPrototypeOf(prototype));
  const maker = Object.hasOwn(prototype, "constructor") ? prototype.constructor : undefined;
  if (maker ? !isNative(maker) : !(Symbol.iterator in prototype)) {
    const described = Object.entries(Object.getOwnPropertyDescriptors(prototype));
    const getters = [...shape.getters, ...described.filter(([, { get }]) => get).map(([name]) => name)];
    const code = String(maker).replace(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\//g, "");
    const used = Array.from(code.matchAll(/\.#([\p{ID_Continue}$]+)(\s*\()?/gu), ([, name, call]) => (call ? "" : name));
    /** @param {string} name */
    const isField = (name) => !new RegExp(`(static|get)\\s+#${name.replaceAll("$", "\\$")}\\b`).test(code);
    const secrets = [...new Set(used)].filter((name) => name && !getters.includes(name) && isField(name));
    shape = { classes: shape.classes + 1, getters, secrets: [...shape.secrets, ...secrets.map((name) => `#${name}`)] };
  }
  SHAPES.set(prototype, shape);
  return shape;
}

/** @param {unknown} maker */
function isNative(maker) {
  return typeof maker === "function" && String(maker).includes("[native code]");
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
