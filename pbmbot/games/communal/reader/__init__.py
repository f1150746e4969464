"""The reader of orders: from a mail's labelled lines to guesses, doubts and notes.

The steps are `sections`, `tokens`, `shapes`, `network`, `deciding` and `leftovers`. A guess is sure
when its shape leaves no room for another reading, and otherwise likely. What may be a guess but
cannot be placed is a doubt, and the rest is a note, so that nothing is lost in silence.
"""

from pbmbot.games.communal.reader.reader import lone_word, read_orders
from pbmbot.games.communal.reader.reading import Context, Doubt, Reading

__all__ = ["Context", "Doubt", "Reading", "lone_word", "read_orders"]
