"""Each page's address below the root, on a static site and a live one."""

import hashlib
from urllib.parse import quote

from arena.records.match import Fault

_LONGEST_NAME_BYTES = 200


def tournament_folder(name: str) -> str:
    """Return the folder of a published tournament's pages, ready for a link."""
    is_a_path = name in (".", "..") or "/" in name
    return f"t/{_hashed(name) if is_a_path else quote(name, safe='')}/"


def bot_page(name: str) -> str:
    return f"bots/{_file_name(name)}.html"


def explanation_page(one: str, other: str) -> str:
    first, second = sorted((one, other))
    return f"explain/{_file_name(first)}/{_file_name(second)}.html"


def replay_page(board: str) -> str:
    return f"boards/{board}.html"


def fault_page(board: str, fault: Fault) -> str:
    """Return the address of the replay at a fault's move. A seat faults at most once per board."""
    return f"{replay_page(board)}#fault={fault.seat}"


def head_to_head_page(game: str) -> str:
    return f"head-to-head/{game}.html"


def rules_page(game: str) -> str:
    return f"rules/{game}.html"


def _file_name(bot: str) -> str:
    return bot if len(bot.encode()) <= _LONGEST_NAME_BYTES else _hashed(bot)


def _hashed(name: str) -> str:
    return f"~{hashlib.sha256(name.encode()).hexdigest()[:16]}"
