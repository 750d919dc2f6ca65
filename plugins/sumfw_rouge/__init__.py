"""The released name of the ROUGE function."""

from sumfw_plugins.metrics.rouge.function import Scores, rouge

__all__ = ["Scores", "rouge"]
