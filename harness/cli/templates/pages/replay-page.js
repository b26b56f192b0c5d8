// Starts the page that holds one replay and nothing else.

import { Player } from "./replay.js";
import { find } from "./shared.js";

Player.load(find(document, ".replay", HTMLElement)).then((player) => {
  player.open();
  addEventListener("hashchange", () => player.open());
});
