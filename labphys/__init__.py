"""A lab for rolling-contact physics. `import labphys as lp`, then see `lp.simulate`.

Names are imported on first use, so that the Jupyter server, which loads `labphys.server`, does
not load the engine, and a script does not wait for libraries that it never calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
