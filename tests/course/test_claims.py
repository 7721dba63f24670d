"""What the lessons and their predictions claim, run against the engine."""

import labphys as lp

PLANE = lp.boards.plane()


def test_a_table_tennis_ball_rebounds_as_the_ittf_requires():
    s = lp.Scenario("table_tennis", board=PLANE)
    run = lp.simulate(s, duration=0.7, start=lp.State((0, 0, s.ball.radius + 0.305)))
    rebound = run.samples.z[run.samples.t > run.impacts.t[0]].max() - s.ball.radius
    assert 0.240 <= rebound <= 0.260
