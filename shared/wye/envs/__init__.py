"""A PettingZoo environment and a batched one for each game. docs/bots.md describes them."""

try:
    from wye.envs.batched import Batch, Step
    from wye.envs.environment import env
except ModuleNotFoundError as missing:
    if missing.name not in ("gymnasium", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        "wye.envs needs PettingZoo. In Wye's folder, run: pip install '.[pettingzoo]'", name=missing.name
    ) from None

__all__ = ["Batch", "Step", "env"]
