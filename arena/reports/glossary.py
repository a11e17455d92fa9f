"""The words that a newcomer needs, as the README, the help and the start page define them."""

GLOSSARY = {
    "deal": "One hand of cards, from dealing to counting the points.",
    "board": "One whole game, which may take several deals. Its cards are fixed in advance, so it "
    "can be played again.",
    "side": "The seats that score together. One bot plays all the seats of a side.",
    "table": "One seating of the bots. Each seat at a table gets a new process.",
    "match": "The same boards played at several tables, so that each bot gets each side's cards.",
    "round": "Enough matches for every bot to meet every other.",
    "fault": "A crash, a timeout, a bad reply or a broken limit. The bot loses that board.",
    "baseline": "A bot that is entered for the others to be measured against.",
    "home": "The folder that stores the bots, results and logs. By default it is .arena, in the "
    "current folder.",
}
