"""A stand-in for the reader's network, so that a rule is tested whatever the weights."""

from pbmbot.games.communal.reader.network import View


def believing(guesses, share=1.0, reserves=None, unclear=0.0, unplaced=0.0):
    """Views in which each target of `guesses` has that word for its guess, and no other has one."""

    def views(lists, targets):
        text = lists.text

        def on(word, amount):
            same = [token for token in text.tokens if token.word == word]
            return {t: amount / len(same) if t in same else 0.0 for t in text.tokens if t.word}

        found = {}
        for target in targets:
            guess = on(guesses.get(target), share)
            none = 1 - sum(guess.values()) - unclear
            reserve = on(*(reserves or {}).get(target, (None, 0)))
            found[target] = View(guess, none, unclear, unplaced, reserve)
        return found

    return views
