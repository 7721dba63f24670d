from .autosave import attempts
from .marking import check
from .mystery import Mystery
from .notebooks import sample
from .self_test import self_check

__all__ = ["Mystery", "attempts", "check", "sample", "self_check"]
