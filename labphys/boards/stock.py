"""Ready-made boards. Mazes scale with the ball; the boards for experiments keep their size."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files as package_files

from .. import checks
from . import apparatus, curved_mazes
from .board import Board, load_board
from .generator import generate
from .shapes import Bump, Goal, Wall


@cache
def _stored(name: str, open_edges: bool) -> Board:
    if open_edges:
        return _stored(name, False).opened()
    return load_board((package_files("labphys.data") / "boards" / f"{name}.json").read_bytes())


def maze(open_edges: bool = False) -> Board:
    """The standard maze: a rise, a dip, a lip, a risky short cut, and a goal on a dome."""
    return _stored("maze", bool(open_edges))


def easy_maze(open_edges: bool = False) -> Board:
    """Wide lanes and two holes."""
    return _stored("easy_maze", bool(open_edges))


def hard_maze(open_edges: bool = False) -> Board:
    """Narrow lanes and eighteen holes."""
    return _stored("hard_maze", bool(open_edges))


@cache
def _curved(make: Callable[[Board], Board], open_edges: bool) -> Board:
    return _curved(make, False).opened() if open_edges else make(maze())


def round_maze(open_edges: bool = False) -> Board:
    """Three rings round the goal: one with holes, one of ice, and one that turns against you."""
    return _curved(curved_mazes.rings, bool(open_edges))


def river_maze(open_edges: bool = False) -> Board:
    """A bend of ice, two belts that sweep toward holes, a sand bank and a spiral."""
    return _curved(curved_mazes.river, bool(open_edges))


def random_maze(seed: int = 0, columns: int = 4, rows: int = 8, open_edges: bool = False) -> Board:
    """A maze of `columns` × `rows` rooms that can always be solved. A seed gives one maze."""
    seed = checks.whole_number("seed", seed, 0, 2**63 - 1)
    columns = checks.whole_number("columns", columns, 2, 50)
    board = generate(seed, columns, checks.whole_number("rows", rows, 2, 50), like=maze())
    return board.opened() if open_edges else board


@cache
def plane() -> Board:
    """Level and endless. The ball starts at (0, 0)."""
    return Board(size=None, name="plane")


def single_wall() -> Board:
    """A 2 × 2 m floor with one tall wall, whose face is at x = 1.5 m."""
    wall = Wall(x=(1.5, 1.55), y=(0.0, 2.0), height=0.5)
    return Board(size=(2.0, 2.0), walls=[wall], start=(1.25, 1.0), name="single wall")


def _one_bump(name: str, radius: float, height: float, start: float) -> Board:
    """A bump in the middle of a board eight of its radii by four. `start` counts in radii."""
    bump = Bump(center=(4 * radius, 2 * radius), radii=(radius, radius), height=height)
    size, position = (8 * radius, 4 * radius), ((4 + start) * radius, 2 * radius)
    return Board(size=size, bumps=[bump], start=position, name=name)


def dip(radius: float = 0.04, depth: float = 0.005) -> Board:
    """A round hollow. The ball starts on its side."""
    radius = checks.number("radius", radius, 0.001, 100, "m")
    return _one_bump("dip", radius, -checks.number("depth", depth, 0, unit="m"), start=-0.5)


def crest(radius: float = 0.04, height: float = 0.005) -> Board:
    """A round hill. The ball starts on the flat before it."""
    radius = checks.number("radius", radius, 0.001, 100, "m")
    return _one_bump("crest", radius, checks.number("height", height, 0, unit="m"), start=-2.5)


def dome() -> Board:
    """The maze's goal alone, on its dome of 3 m radius. It scales as the maze does."""
    cap, goal = maze().bumps[-1], maze().goal
    assert goal is not None
    side = 4 * cap.radii[0]
    centre = side / 2, side / 2
    return Board(
        size=(side, side),
        bumps=[Bump(centre, cap.radii, cap.height, keeps_curvature=True)],
        start=(centre[0] + 0.002, centre[1]),
        goal=Goal(centre, goal.radius),
        name="dome",
        ball_radius=maze().ball_radius,
    )


_MAKERS: list[Callable[[], Board]] = [
    maze,
    easy_maze,
    hard_maze,
    round_maze,
    river_maze,
    random_maze,
]
_MAKERS += [plane, single_wall, dip, crest, dome, *apparatus.ALL]
READY_MADE = {make.__name__: make for make in _MAKERS}
