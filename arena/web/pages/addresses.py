"""This module says where each page lies below the root, on a static site and a live one."""

import hashlib

from arena.records.match import Fault

_LONGEST_NAME_BYTES = 200


def bot_page(name: str) -> str:
    if len(name.encode()) > _LONGEST_NAME_BYTES:  # It would not fit a file's name.
        name = f"~{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return f"bots/{name}.html"


def replay_page(board: str) -> str:
    return f"boards/{board}.html"


def fault_page(board: str, fault: Fault) -> str:
    """Return the address of the replay at a fault's move. A seat faults at most once per board."""
    return f"{replay_page(board)}#fault={fault.seat}"


def head_to_head_page(game: str) -> str:
    return f"head-to-head/{game}.html"


def rules_page(game: str) -> str:
    return f"rules/{game}.html"
