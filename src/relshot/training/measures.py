"""What is measured of a network while it trains, and once it has."""

import torch

from relshot.adaptation import calibration
from relshot.adaptation.calibration import Calibration
from relshot.encoders.markers import MarkerEncoder
from relshot.evaluation.episodes import Plan, sample
from relshot.evaluation.evaluator import SplitEvaluator
from relshot.evaluation.separation import class_separation
from relshot.methods.interface import Network, to_numpy
from relshot.training.checkpoints import Record
from relshot.training.config import Config
from relshot.training.data import TrainingData


def measure(network: Network, data: TrainingData, config: Config, record: Record) -> None:
    if data.validation:
        wanted = config.validation
        plan = Plan(wanted.ways, wanted.shots, wanted.episodes)
        record.accuracy = SplitEvaluator(network, data.validation).run(plan).accuracy
    if config.separation and isinstance(network.encoder, MarkerEncoder):
        instances = data.probe(20, 10).instances
        windows, _ = network.encoder.windows([p for same in instances.values() for p in same])
        with torch.no_grad():
            layers = torch.unflatten(network.encoder.layers(windows), 0, (len(instances), -1))
        record.separation = class_separation(to_numpy(layers)).round(4).tolist()


def calibrate(network: Network, data: TrainingData) -> list[Calibration]:
    """On episodes half of whose queries are none: of held-out relations, if there are any."""
    if network.knows_none:
        return []
    split = data.validation
    if not split or len(split.instances) <= (network.n_way or 0):
        split = data.probe(max(20, (network.n_way or 0) + 1), 20)
    ways = network.n_way or min(5, len(split.instances) - 1)
    sizes = (0, 1, 2, 5, 10) if network.cached and not network.n_way else (1, 5)
    evaluator = SplitEvaluator(network, split)
    fewest = min(map(len, split.instances.values()))
    found = []
    for shots in (network.n_shot,) if network.n_shot else sizes:
        if shots < fewest and (shots or network.describes):
            episodes = sample(split, Plan(ways, shots, 300 if network.cached else 30, 0.5))
            logits = evaluator.logits(episodes)[..., :-1]
            flat = logits.reshape(-1, logits.shape[-1]), episodes.answers.ravel()
            found.append(calibration.fit(*flat, shots))
    return found
