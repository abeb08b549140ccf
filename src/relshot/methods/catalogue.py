"""The methods that a config can name. Each config's ``build`` makes its objective."""

from relshot.methods.baselines.gm_gen import GMGenConfig
from relshot.methods.baselines.gnn import GNNConfig
from relshot.methods.baselines.hatt import HattConfig
from relshot.methods.baselines.hcrp import HCRPConfig
from relshot.methods.baselines.lpd import LPDConfig
from relshot.methods.baselines.maml import MAMLConfig
from relshot.methods.baselines.pair import PairConfig
from relshot.methods.baselines.proto import ProtoConfig
from relshot.methods.baselines.proto_attention import ProtoAttentionConfig
from relshot.methods.baselines.regrab import RegrabConfig
from relshot.methods.baselines.siamese import SiameseConfig
from relshot.methods.baselines.simple_fsre import SimpleFSREConfig
from relshot.methods.baselines.snail import SnailConfig
from relshot.methods.baselines.td_proto import TDProtoConfig
from relshot.methods.ensemble.model import EnsembleConfig
from relshot.methods.hdn.objective import HDNConfig
from relshot.methods.one_pass.objective import OnePassConfig
from relshot.methods.pretraining import CPConfig, MTBConfig

MethodConfig = (
    OnePassConfig
    | HDNConfig
    | EnsembleConfig
    | ProtoConfig
    | ProtoAttentionConfig
    | SiameseConfig
    | HattConfig
    | GNNConfig
    | SnailConfig
    | MAMLConfig
    | PairConfig
    | SimpleFSREConfig
    | LPDConfig
    | HCRPConfig
    | GMGenConfig
    | RegrabConfig
    | TDProtoConfig
    | CPConfig
    | MTBConfig
)
