"""The audit: whether a bot used more than its messages, and whether two entries go together.

A case is one bot in one game, and a trial asks it again at one table. After each reply the recorded
move is played, whatever the bot chose. Where the two differ, both are priced by playouts on the
real cards. An honest bot's two choices come from the same lines, so its prices add up to about
nothing.

A bot that trusts its own replies may play worse once it is overruled, which would pass for a gain.
So a gain counts only if it shows in the first difference of each deal, or exceeds that of a
control, in which the bot is asked again at boards that it played alone.

A trial returns only sums and a few examples, so audits add up. The tables are drawn from the
tournament's secret, so that no bot can foresee them.
"""
