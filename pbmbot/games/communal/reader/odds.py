"""The probabilities at which the reader's rules turn."""

BEYOND_DOUBT = 0.995
CERTAIN = 0.95
SURE = 0.9
PROBABLE = 0.7
MOSTLY = 0.55
LIKELY = 0.25
WORTH_ASKING = 0.05
FAINT = 0.01
