"""Connects every game in OpenSpiel to Quiver. A setup names one: `{"game": "go(board_size=9)"}`.

Chance is a player like any other, so a play holds its outcomes. Where players move at once,
a decision is the list of their actions.
"""

import collections
import itertools
import json
import math
import random
from importlib import metadata
from typing import Any

import pyspiel
from quiver_adapter import Engine, Observation, Refused, Step, serve

# Beyond this, the joint decisions of a simultaneous move go unlisted and bots use `suggest`.
MOST_JOINT_DECISIONS = 10_000
SEED_PARAMETERS = ("seed", "rng_seed")
UNIFORM = "uniform distribution"


class OpenSpiel(Engine):
    name = "open-spiel"
    version = metadata.version("open_spiel")

    def start(self, setup: Any, seed: int, step: Step) -> None:
        parameters = pyspiel.game_parameters_from_string(setup.get("game", "tic_tac_toe"))
        name = parameters.pop("name")
        # A few games roll their own dice, and would otherwise seed them from the clock.
        for game_type in pyspiel.registered_games():
            if game_type.short_name == name:
                seeds = [key for key in SEED_PARAMETERS if key in game_type.parameter_specification]
                parameters = dict.fromkeys(seeds, seed) | parameters
        self.game = pyspiel.load_game(name, parameters)
        self.state = self.game.new_initial_states()[0]
        self.made: list[tuple[int, int] | None] = []

    def save(self) -> str:
        return str(pyspiel.serialize_game_and_state(self.game, self.state))

    def load(self, save: bytes) -> None:
        self.game, self.state = pyspiel.deserialize_game_and_state(save.decode())
        self.made = []

    def actions(self, player: int) -> dict[str | None, int]:
        """Actions by their text, which is steadier between releases than their numbers."""
        numbers = self.state.legal_actions(player) if player >= 0 else self.state.legal_actions()
        texts = [self.state.action_to_string(player, number) for number in numbers]
        uses = collections.Counter(texts)
        named: dict[str | None, int] = {
            text if uses[text] == 1 else f"{text} #{number}": number
            for text, number in zip(texts, numbers, strict=True)
        }
        if not named and self.state.is_simultaneous_node():
            return {None: pyspiel.INVALID_ACTION}
        return named

    def joint_actions(self) -> list[dict[str | None, int]]:
        return [self.actions(player) for player in range(self.game.num_players())]

    def takes_structs(self) -> bool:
        """Whether actions are JSON objects, which have no numbers and cannot be listed."""
        only_structs = getattr(self.game.get_type(), "action_structs_only", False)
        return only_structs and not self.state.is_chance_node() and not self.state.is_terminal()

    def struct(self, decision: Any) -> Any:
        members = vars(getattr(pyspiel, self.game.get_type().short_name))
        [kind] = [kind for name, kind in members.items() if name.endswith("ActionStruct")]
        return kind(json.dumps(decision))

    def apply(self, decision: Any, step: Step) -> None:
        player, made = self.state.current_player(), None
        if self.state.is_terminal():
            raise Refused("the game is over")
        if self.state.is_mean_field_node():
            pick({UNIFORM: 0}, decision)
            support = self.state.distribution_support()
            self.state.update_distribution([1 / len(support) for _ in support])
        elif self.state.is_simultaneous_node():
            each = self.joint_actions()
            if not isinstance(decision, list) or len(decision) != len(each):
                raise Refused(f"a simultaneous move is a list of {len(each)} actions")
            self.state.apply_actions(list(map(pick, each, decision)))
        elif self.takes_structs():
            status = self.state.apply_action_struct(self.struct(decision))
            if not status.ok():
                raise Refused(status.message())
        else:
            made = player, pick(self.actions(player), decision)
            self.state.apply_action(made[1])
        self.made.append(made)

    def undo(self) -> None:
        if not self.made or self.made[-1] is None:
            raise Refused("there is no single player's action to take back")
        try:
            self.state.undo_action(*self.made[-1])
        except pyspiel.SpielError as error:
            if "not overridden" in str(error):
                raise Refused("this game has no undo") from error
            raise
        self.made.pop()

    def turn(self) -> tuple[str, list[str], list[Any] | None]:
        """The phase, those to act and the legal decisions."""
        if self.state.is_terminal():
            return "play", [], []
        if self.state.is_mean_field_node():
            return "mean-field", ["population"], [UNIFORM]
        if self.state.is_simultaneous_node():
            each = self.joint_actions()
            players = [f"player-{n}" for n, actions in enumerate(each) if None not in actions]
            listed = math.prod(map(len, each)) <= MOST_JOINT_DECISIONS
            return "simultaneous", players, list(itertools.product(*each)) if listed else None
        player = self.state.current_player()
        if self.state.is_chance_node():
            return "chance", ["chance"], list(self.actions(player))
        legal = None if self.takes_structs() else list(self.actions(player))
        return "play", [f"player-{player}"], legal

    def observe(self) -> Observation:
        phase, to_act, legal = self.turn()
        result = self.state.returns() if self.state.is_terminal() else None
        return Observation({"text": str(self.state)}, phase, to_act, result, legal)

    def suggest(self, seed: int) -> Any:
        """Plays at random, and gives chance its true odds."""
        generator = random.Random(seed)
        if self.state.is_chance_node():
            odds = dict(self.state.chance_outcomes())
            actions = self.actions(self.state.current_player())
            return generator.choices(list(actions), [odds[n] for n in actions.values()])[0]
        if self.state.is_simultaneous_node():
            return [generator.choice(list(actions)) for actions in self.joint_actions()]
        if self.takes_structs():
            action = self.state.get_action_struct_sampler(seed % 2**31).sample_action_struct()
            return action and json.loads(action.to_json())
        _, _, legal = self.turn()
        return generator.choice(legal) if legal else None

    def picture(self) -> str:
        return str(self.state)


def pick(actions: dict[str | None, int], decision: Any) -> int:
    if not isinstance(decision, str | None) or decision not in actions:
        raise Refused(f"{decision!r} is not a legal action")
    return actions[decision]


if __name__ == "__main__":
    serve(OpenSpiel)
