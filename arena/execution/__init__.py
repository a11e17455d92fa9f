"""Where matches are played: the pool of processes, the executors, and the loop that feeds them."""
