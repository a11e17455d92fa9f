"""A game's hands and choices, as a person reads and types them."""

import re
from collections.abc import Sequence
from itertools import groupby

from arena.engine.deal import Deal
from arena.engine.faces import CardText
from arena.text import fold

_MOST_LISTED_PER_VERB = 3


class TerminalCards(CardText):
    def choices(self, legal: Sequence[str]) -> str:
        """List the actions, with a long run of numbered ones as its first and its last."""
        listed = []
        for _, run in groupby(legal, key=lambda action: re.split(r"(?<= )\d+ ", action)[0]):
            actions = list(map(self.readable, run))
            is_long = len(actions) > _MOST_LISTED_PER_VERB
            listed += [f"{actions[0]} to {actions[-1]}"] if is_long else actions
        return ", ".join(listed)

    def table(self, deal: Deal, names: Sequence[str]) -> list[tuple[str, str]]:
        """Return a label and a text for each fact that all seats know, but for the trick."""
        facts = self.facts_and_contract(deal, names)
        if deal.shown:
            facts.append(("Shown", self.hand(deal.shown)))
        return facts

    def choice(self, deal: Deal, names: Sequence[str]) -> list[tuple[str, str]]:
        """Return the same for what only the asked seat knows: its hand, and what it may do."""
        whose = "" if deal.asked_seat == deal.turn else f"for {names[deal.turn]}: "
        hand = self.hand(deal.hands[deal.asked_seat])
        return [("Hand", hand), ("Choices", whose + self.choices(deal.legal))]

    def typing_help(self) -> str:
        suits = ", ".join(
            f"{letter.lower()} for {f'{suit.symbol} {suit.name}'.strip()}"
            for letter, suit in self.faces.suits.items()
        )
        return (
            f"Type an action in any case, with a suit as its letter or name ({suits}). You can "
            "shorten words."
        )

    def meant(self, typed: str, legal: Sequence[str]) -> list[str]:
        """Return the actions that the text could mean: exactly, or else as a beginning."""
        if exact := [action for action in legal if fold(action) == fold(typed)]:
            return [typed] if typed in exact else exact
        text = re.sub(r"[\W_]", "", self._in_letters(fold(typed)))
        if not text:
            return []
        if "decline" in legal and "pass" not in legal and text in ("p", "pass", "n", "no"):
            return ["decline"]
        spellings = {action: self._spellings_of(action) for action in legal}
        for place in range(3):  # `JC` as it stands comes before `CJ` turned round.
            if exact := [action for action in legal if text == spellings[action][place]]:
                return exact
        # Half of a number is a slip, not an abbreviation: 1 does not mean 10H.
        begins = re.compile(re.escape(text) + (r"(?!\d)" if text[-1].isdigit() else ""))
        return [action for action in legal if any(map(begins.match, spellings[action][:2]))]

    def _in_letters(self, text: str) -> str:
        """Return `queen of spades` or `q♠` with the letters of `qs` in place of its words."""
        for letters, emblem in (*self.faces.suits.items(), *self.faces.ranks.items()):
            name = re.escape(fold(emblem.name).removesuffix("s"))
            text = re.sub(rf"(?<![a-z]){name}s?(?![a-z])", letters.lower(), text)
            text = text.replace(emblem.symbol or letters, letters.lower())
        return re.sub(r"\b(?:of|play)\b", "", text)

    def _spellings_of(self, action: str) -> tuple[str, str, str]:
        """Return the action whole, with no verb, and with its suit first."""
        rest = action.partition(" ")[2]
        needs_verb = not rest or rest in self.faces.suits
        whole, short = (
            re.sub(r"[\W_]", "", fold(text)) for text in (action, action if needs_verb else rest)
        )
        return whole, short, short[-1:] + short[:-1] if action[-1].isupper() else short
