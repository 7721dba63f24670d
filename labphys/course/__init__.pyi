from .autosave import attempts
from .diagnosis import self_check
from .marking import check
from .mystery import Mystery
from .notebooks import sample

__all__ = ["Mystery", "attempts", "check", "sample", "self_check"]
