"""The words that a newcomer needs, as the README, the help and the start page define them."""

GLOSSARY = {
    "seat": "One player's place, numbered from 0. Each seat runs its own copy of a bot.",
    "side": "The seats that score together. One bot plays all the seats of a side.",
    "deal": "One hand of cards, from dealing to counting. It earns each side points.",
    "board": "One game from start to finish, usually of several deals. Its cards are fixed in "
    "advance, so it can be played again.",
    "score": "The result of a board: +1 for a win, 0 for a draw and -1 for a loss. Some games "
    "use the sum of the points instead.",
    "table": "One way of placing the bots in the seats.",
    "match": "The same boards played at several tables, so that each bot gets each side's cards.",
    "round": "Enough matches for every bot to meet every other.",
    "fault": "A crash, a timeout, a bad reply or a broken limit. The bot loses that board.",
    "baseline": "A bot that is entered for the others to be measured against.",
    "house rules": "A tournament's changes to a game's options, such as the number of deals.",
    "owner": "The person or team that a bot belongs to.",
    "home": "The folder that stores the bots, results and logs. By default it is .arena, in the "
    "current folder.",
}
