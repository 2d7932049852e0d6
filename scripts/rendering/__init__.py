"""The parts of render_check.py."""


class CheckFailed(Exception):
    """An output did not render as it should."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckFailed(complaint)
