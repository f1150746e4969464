"""The reader's network for PyTorch: `network._view`, for many mails at once, and its loss."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

VECTOR, READ, GIVEN, STATE, MESSAGE = 96, 96, 64, 48, 16
DROPOUT = 0.15


@dataclass
class Batch:
    """Each tensor is by mail or by target, and then by token. `mail` is each target's mail."""

    traits: Tensor
    echoes: Tensor
    words: Tensor
    offered: Tensor
    unplaced: Tensor
    """1 or 0, or -1 where the label does not say."""
    asks: Tensor
    mail: Tensor
    ties: Tensor
    ranks: Tensor
    guess: Tensor
    reserve: Tensor
    verdict: Tensor


class LSTM(nn.LSTM):
    def __init__(self, inward: int, state: int) -> None:
        super().__init__(inward, state, batch_first=True, bidirectional=True)

    def forward(self, values: Tensor) -> Tensor:
        # PyTorch compiles code for each size of batch, so there are to be few sizes.
        padded = nn.functional.pad(values, (0, 0, 0, 0, 0, -len(values) % 8))
        with torch.autocast("cpu", torch.bfloat16):
            return super().forward(padded)[0][: len(values)].float()


class Network(nn.Module):
    def __init__(self, traits: int, ties: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(traits, VECTOR, padding_idx=0)
        self.vectors.weight.data *= 0.15
        self.first, self.second = LSTM(VECTOR, READ), LSTM(2 * READ, READ)
        self.offered, self.shared = nn.Linear(2 * READ, 1), nn.Linear(2 * READ, GIVEN)
        self.ties = nn.Linear(ties + 4, GIVEN)
        self.draft, self.final = LSTM(GIVEN, STATE), LSTM(GIVEN, STATE)
        self.message = nn.Linear(2 * STATE, MESSAGE)
        self.heard = nn.Linear(2 * STATE + 3 * MESSAGE, GIVEN)
        self.point, self.whole = nn.Linear(2 * STATE + ties + 4, 2), nn.Linear(2 * STATE, 7)
        self.hint = nn.Linear(2 * STATE, 1)
        """Only for training, which goes faster if the draft has to point at the guess too."""

    def drop(self, values: Tensor) -> Tensor:
        """The same values go missing all along a sequence."""
        return values * nn.functional.dropout(
            torch.ones_like(values[:, :1]), DROPOUT, self.training
        )

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        mail, mails = batch.mail, len(batch.traits)

        def by_mail(values: Tensor) -> Tensor:
            return values.new_zeros(mails, *values.shape[1:]).index_add(0, mail, values)

        read = self.first(self.drop(self.vectors(batch.traits).sum(2)))
        read = self.drop(self.second(self.drop(read)))
        odds = self.offered(read)[..., 0]
        offered = batch.words * odds.sigmoid()
        sums = offered.cumsum(1)
        counts = torch.stack([sums - offered, sums[:, -1:] - sums], -1)
        lag = (counts[mail] - batch.ranks[:, None]).clip(-2, 2)
        ties = torch.cat([batch.ties, lag, lag.abs()], -1)
        given = self.shared(read).index_select(0, mail) + self.ties(ties)
        draft = self.draft(given.tanh())
        own = self.message(draft).tanh()
        echoed = [
            own.gather(1, at.clip(0)[..., None].expand_as(own)) * (at >= 0)[..., None]
            for at in batch.echoes[mail].unbind(-1)
        ]
        heard = torch.cat([draft, by_mail(own).index_select(0, mail) - own, *echoed], -1)
        final = self.drop(self.final((given + self.heard(heard)).tanh()))
        scores = torch.cat([self.point(torch.cat([final, ties], -1)), self.hint(draft)], -1)
        scores = scores.masked_fill(~batch.words[mail][..., None], -99)
        whole = self.whole(final.max(1).values)
        return (
            torch.cat([scores[..., 0], whole[:, :2]], 1).log_softmax(1),
            torch.cat([scores[..., 1], whole[:, 2:3]], 1).log_softmax(1),
            whole[:, 4:].log_softmax(1),
            by_mail(whole[:, 3]) / by_mail(torch.ones(len(mail))),
            torch.cat([scores[..., 2], torch.zeros(len(mail), 2)], 1).log_softmax(1),
            odds,
        )

    def loss(self, batch: Batch) -> Tensor:
        guess, reserve, verdict, unplaced, hint, odds = self(batch)

        def missed(logs: Tensor, right: Tensor) -> Tensor:
            return -logs.masked_fill(~right, -1e4).logsumexp(1).sum()

        clear = logsigmoid(-unplaced).index_add(0, batch.mail, guess[:, :-1].logsumexp(1))
        silent = -(1.001 - clear[batch.asks].exp()).log().sum()
        said, words = batch.unplaced >= 0, batch.words & (batch.unplaced == 0)[:, None]
        loss = missed(guess, batch.guess) + missed(reserve, batch.reserve) / 2 + silent
        loss += missed(hint, batch.guess) / 4 + 2 * missed(verdict, batch.verdict)
        loss += binary_cross_entropy_with_logits(
            unplaced[said], batch.unplaced[said], reduction="sum"
        )
        return loss + 0.3 * binary_cross_entropy_with_logits(
            odds[words], batch.offered[words].float(), reduction="sum"
        )
