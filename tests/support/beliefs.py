"""A stand-in for the reader's network, so that a rule is tested whatever the weights."""

from pbmbot.games.communal.reader.network import View


def believing(guesses, reserves=None, unclear=None, unplaced=0.0, yes=None, no=None):
    """`guesses` and `reserves` give each word's probability by target, and the rest a target's."""

    def views(lists, targets):
        words = [token for token in lists.text.tokens if token.word]

        def spread(odds):
            return {w: odds.get(w.word, 0) / sum(t.word == w.word for t in words) for w in words}

        found = {}
        for target in targets:
            guess, doubt = spread(guesses.get(target, {})), (unclear or {}).get(target, 0)
            reserve = spread((reserves or {}).get(target, {}))
            none, answers = 1 - sum(guess.values()) - doubt, (yes or {}, no or {})
            verdicts = (odds.get(target, 0) for odds in answers)
            found[target] = View(guess, none, doubt, unplaced, reserve, *verdicts)
        return found

    return views
