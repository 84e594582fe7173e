"""MABWiser's LinUCB, through its own `fit`, `partial_fit` and `predict`.

banditcheck gate --policy-cmd "python mabwiser_linucb.py" --like linucb-disjoint
"""

import numpy as np
from mabwiser.mab import MAB, LearningPolicy  # type: ignore[import-untyped]

from banditcheck import Episode, serve


class MabwiserLinUCB:
    def __init__(self, episode: Episode) -> None:
        rule = LearningPolicy.LinUCB(
            alpha=episode.params["alpha"], l2_lambda=episode.params["lambda"]
        )
        self.bandit = MAB(list(range(episode.arm_count)), rule, seed=episode.seed)
        # It predicts only after a fit, and an empty one tells it the dimension.
        self.bandit.fit(np.empty(0, int), np.empty(0), np.empty((0, episode.dimension)))

    def choose(self, context: list[float]) -> tuple[int, list[float]]:
        scores = self.bandit.predict_expectations([context])
        return self.bandit.predict([context]), [scores[arm] for arm in self.bandit.arms]

    def observe(self, arm: int, reward: float, context: list[float]) -> None:
        self.observe_batch([arm], [reward], [context])

    def observe_batch(
        self, arms: list[int], rewards: list[float], contexts: list[list[float]]
    ) -> None:
        self.bandit.partial_fit(arms, rewards, contexts)


if __name__ == "__main__":
    serve(MabwiserLinUCB)
