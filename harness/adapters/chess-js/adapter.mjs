// Connects chess.js, 0.13 or 1.x, to Quiver. A decision is a move such as "Nf3".
import { Chess } from "chess.js";
import { Refused, serve } from "quiver-adapter";

class Game {
  /** @type {any} Release 1.0 renamed several methods. */
  chess;
  /** @type {string[]} */
  legal = [];

  /** @param {{fen?: string}} setup */
  start({ fen }) { this.chess = new Chess(fen); }

  /** @param {string} move */
  apply(move) {
    if (!this.legal.includes(move)) throw new Refused(`${move} is not a legal move`);
    this.chess.move(move);
  }

  observe() {
    const { chess } = this;
    const over = chess.isGameOver?.() ?? chess.game_over();
    const check = chess.inCheck?.() ?? chess.in_check();
    const moves = chess.moves();
    this.legal = over ? [] : moves;
    const [mover, other] = chess.turn() === "w" ? ["white", "black"] : ["black", "white"];
    const seen = { state: { fen: chess.fen(), check }, legal: this.legal };
    if (!over) return { ...seen, to_act: [mover] };
    return { ...seen, result: check && moves.length === 0 ? `${other} wins` : "draw" };
  }

  undo() { if (!this.chess.undo()) throw new Refused("there is no move to take back"); }

  picture() { return this.chess.ascii(); }
}

await serve(Game, { name: "chess-js" });
