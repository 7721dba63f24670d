"""The metadata is in pyproject.toml.

setuptools leaves data files out of an editable install, because it asks `has_data` and not
`has_data_files`. Jupyter finds labphys's extensions through those files.
"""

from setuptools import Distribution, setup


class WithDataFiles(Distribution):
    has_data = Distribution.has_data_files


setup(distclass=WithDataFiles)
