"""The compiled core: plain numbers in, plain numbers out. Input is checked before it gets here.

Everything is per unit of the ball's mass, so an impulse is a speed and an energy is in J/kg. Spin
is kept as R·ω, which makes it a speed too. Start reading at `loop.advance` and `integrator.step`.
"""
