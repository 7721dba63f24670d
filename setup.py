"""What pyproject.toml cannot say."""

from setuptools import Distribution, find_packages, setup


class WithDataFiles(Distribution):
    """setuptools leaves data files out of an editable install, because it asks `has_data`.
    Jupyter finds labphys's extensions through those files.
    """

    has_data = Distribution.has_data_files


# These folders stand beside labphys/, and are installed inside it.
BESIDE = ["widgets", "data", "notebooks"]
inside = find_packages(include=[f"{name}*" for name in BESIDE])
setup(
    distclass=WithDataFiles,
    packages=find_packages(include=["labphys*"]) + [f"labphys.{name}" for name in inside],
    package_dir={"labphys": "labphys"} | {f"labphys.{name}": name for name in BESIDE},
)
