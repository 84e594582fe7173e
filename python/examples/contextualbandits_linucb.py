"""contextualbandits' `online.LinUCB`, through its own `partial_fit` and `predict`.

banditcheck gate --policy-cmd "python contextualbandits_linucb.py" --like linucb-disjoint
"""

import numpy as np
from contextualbandits.online import LinUCB  # type: ignore[import-untyped]

from banditcheck import Episode, serve


class ContextualBanditsLinUCB:
    # It plays at random before its first fit, on purpose.
    warm_up = 1

    def __init__(self, episode: Episode) -> None:
        self.bandit = LinUCB(
            episode.arm_count,
            alpha=episode.params["alpha"],
            lambda_=episode.params["lambda"],
            fit_intercept=False,
            use_float=False,
            method="chol",
            random_state=episode.seed,
        )

    def choose(self, context: list[float]) -> tuple[int, list[float]]:
        prediction = self.bandit.predict(np.array([context]), output_all_scores=True)
        return prediction["choice"][0], prediction["scores"][0]

    def observe(self, arm: int, reward: float, context: list[float]) -> None:
        self.observe_batch([arm], [reward], [context])

    def observe_batch(
        self, arms: list[int], rewards: list[float], contexts: list[list[float]]
    ) -> None:
        self.bandit.partial_fit(np.array(contexts), np.array(arms), np.array(rewards))


if __name__ == "__main__":
    serve(ContextualBanditsLinUCB)
