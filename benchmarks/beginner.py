"""How many tries a clumsy model player needs. It is a check on the mazes, not a study of people.

The player glances twice a second at a picture that is 0.2 s old, then taps keys for a time that is
wrong by 30%.
"""

import math
import statistics
from collections import deque

import numpy as np
from cases import print_table

import labphys as lp
from labphys.control.planning import find_route

LAG, GLANCE, CRUISE = 12, 30, 0.07  # frames, frames, m/s


def tries(board, seed):
    chance, game = np.random.default_rng(seed), lp.Game(lp.Scenario(board=board))
    route = find_route(board, 0.0075, board.start, math.inf).points
    seen, held, keys = deque(maxlen=LAG), np.zeros(2), np.zeros(2)
    for frame in range(60 * 1200):
        if game.phase == "won":
            return game.attempts
        if game.attempt.time > 120:  # Stuck behind a wall.
            game.restart()
        game.start()
        seen.append(game.attempt.motion.state)
        if frame % GLANCE == 0:
            velocity = np.array(seen[0].velocity[:2])
            position = seen[0].position[:2] + 0.4 * velocity
            nearest = np.hypot(*(route - position).T).argmin()
            ahead = route[min(nearest + 12, len(route) - 1)] - position
            wanted = CRUISE * ahead / max(np.hypot(*ahead), 0.04) - velocity
            # The player has learnt that a tap of t seconds adds about t² m/s.
            keys, held = np.sign(wanted), 60 * np.sqrt(abs(wanted)) * chance.normal(0.9, 0.3, 2)
        game.tilt_input.keys = tuple(keys * (held > 1))
        held -= 1
        game.advance(1 / 60)
    return math.inf


rows = []
for board in (lp.boards.easy_maze(), lp.boards.maze(), lp.boards.hard_maze()):
    counts = [tries(board, seed) for seed in range(11)]
    rows.append([board.name, statistics.median(counts), max(counts)])
print_table(["board", "median tries", "most tries"], rows)
