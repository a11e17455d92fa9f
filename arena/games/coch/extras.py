"""Cöch's scale, learning encoding and card faces."""

from arena.engine import Emblem, Encoding, Faces, Scale
from arena.engine.faces import RED
from arena.engine.game import Options


def scale(options: Options) -> Scale:
    return Scale(score=1, points=2, worst_loss=19, decisions=32, stored_bytes=260)


def encoding() -> Encoding:
    return Encoding()


def faces() -> Faces:
    figure = '<circle cy="-5.5" r="4.3"/><path d="M-8 10C-8 3-5 0 0 0C5 0 8 3 8 10Z"/>'
    cap = (
        '<path d="M-6 9L-9-3L-3 2L0-8L3 2L9-3L6 9Z"/><circle cx="-8.5" cy="-4" r="2"/>'
        '<circle cy="-8" r="2"/><circle cx="8.5" cy="-4" r="2"/>'
    )
    return Faces(
        {"F": Emblem("figures", figure, colour="#1f4e9c"), "J": Emblem("jokers", cap, colour=RED)}
    )
