"""Dates, costs and marks, for listings and exports alike."""

from datetime import datetime

FORK_MARK = "↳ "


def local_time(at: float, pattern: str = "%Y-%m-%d") -> str:
    """Empty where the time is unknown, or is none that a calendar has."""
    try:
        return datetime.fromtimestamp(at).strftime(pattern) if at else ""
    except (OverflowError, OSError, ValueError):
        return ""


def dollars(cost: float) -> str:
    """Whatever costs anything is never shown as nothing."""
    return f"${max(cost, 1e-4):.4f}" if 0 < cost < 0.1 else f"${cost:.2f}"
