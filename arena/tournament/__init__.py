"""From a tournament's file to its plan, its run and its standings.

`schedule` has a round's pairings and deals, `seatings` who sits where, and `order` the order of
play. `timing` times new bots, `pace` forecasts how long a match takes, `budget` fits matches to a
time, and `sharing` holds a slow bot to its part of it. Timing never changes a board's result. It
only affects which boards are played first, and how many fit.
"""
