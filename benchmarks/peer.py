"""MuJoCo, set up for a labphys scenario with its best fair settings."""

import mujoco
import numpy as np
from mujoco import rollout

STEP = 1 / 960
HEIGHT_FIELD_CELL = 0.0025


def _floor(board):
    """The floor's assets and geom. MuJoCo's floors have no holes, so the cases use none."""
    if not board.bumps:
        return "", '<geom name="floor" type="plane" size="0 0 1"/>', None
    x, y = (np.linspace(0, side, round(side / HEIGHT_FIELD_CELL) + 1) for side in board.size)
    heights = board.shape(x, y)[0]
    low, span = heights.min(), np.ptp(heights)
    half = f"{board.size[0] / 2} {board.size[1] / 2}"
    asset = f'<hfield name="h" nrow="{len(y)}" ncol="{len(x)}" size="{half} {span} 0.01"/>'
    geom = f'<geom name="floor" type="hfield" hfield="h" pos="{half} {low}"/>'
    return asset, geom, (heights - low) / span


def facets(centre, radius, angles):
    """The inside of a circle in the plane y = centre[1], as boxes that touch it at these angles.

    MuJoCo collides convex shapes only. A ball in that plane meets a bowl just as it does this.
    """
    half = radius * np.tan((angles[1] - angles[0]) / 2)
    places = centre + (radius + 0.01) * np.column_stack(
        [np.sin(angles), 0 * angles, -np.cos(angles)]
    )
    return "".join(
        f'<geom type="box" pos="{x} {y} {z}" size="{half} 0.05 0.01" euler="0 {-np.degrees(a)} 0"/>'
        for (x, y, z), a in zip(places, angles, strict=True)
    )


def build(s, solref="0.0021 1", solimp="0.95 0.99 0.001", geoms=""):
    """Newton solver, elliptic cone, floor condim 6, and every unused stage off."""
    asset, floor, heights = _floor(s.board)
    ball = s.ball
    softness = sum((1 - solid.poisson**2) / solid.modulus for solid in (ball, s.floor))
    footprint = (0.75 * ball.mass * s.gravity * ball.radius * softness) ** (1 / 3)
    twist = 3 * np.pi / 16 * s.floor.mu_k * footprint * s.floor.spin_friction
    walls = "".join(
        f'<geom type="box" condim="3" friction="{s.wall.mu_k}" '
        f'pos="{sum(w.x) / 2} {sum(w.y) / 2} {w.height / 2}" '
        f'size="{np.ptp(w.x) / 2} {np.ptp(w.y) / 2} {w.height / 2}"/>'
        for w in s.board.walls
    )
    inertia = f"{ball.k * ball.mass * ball.radius**2} " * 3
    model = mujoco.MjModel.from_xml_string(f"""
    <mujoco>
      <compiler boundinertia="0"/>
      <option timestep="{STEP}" solver="Newton" cone="elliptic" gravity="0 0 0">
        <flag equality="disable" frictionloss="disable" limit="disable" spring="disable"
              damper="disable" actuation="disable" sensor="disable" island="disable"
              eulerdamp="disable"/>
      </option>
      <default>
        <geom priority="1" condim="{6 if s.floor.b0 else 3}" solref="{solref}" solimp="{solimp}"
              friction="{s.floor.mu_k} {twist} {s.floor.b0}"/>
      </default>
      <asset>{asset}</asset>
      <worldbody>
        {floor}{walls}{geoms}
        <body>
          <freejoint/>
          <inertial pos="0 0 0" mass="{ball.mass}" diaginertia="{inertia}"/>
          <geom type="sphere" size="{ball.radius}" priority="0"/>
        </body>
      </worldbody>
    </mujoco>""")
    if heights is not None:
        model.hfield_data[:] = heights.ravel()
    return model


def prepare(model, s, tilts, position, velocity=(0, 0, 0), spin=(0, 0, 0)):
    """A function that rolls the case out, and returns rows of t, position, turn, velocity, spin."""
    data = mujoco.MjData(model)
    data.qpos[:3], data.qvel[:] = position, [*velocity, *spin]
    kind = mujoco.mjtState.mjSTATE_FULLPHYSICS
    state = np.empty(mujoco.mj_stateSize(model, kind))
    mujoco.mj_getState(model, data, state, kind)
    angle = np.radians(np.hypot(*tilts.T))
    lean = np.radians(tilts) * np.sinc(angle / np.pi)[:, None]
    weight = s.ball.mass * s.gravity * np.column_stack([lean, -np.cos(angle)])
    forces = np.repeat(np.pad(weight, ((0, 0), (0, 3))), 4, axis=0)
    applied = mujoco.mjtState.mjSTATE_QFRC_APPLIED
    return lambda: rollout.rollout(model, data, state, forces, control_spec=applied)[0][0]
