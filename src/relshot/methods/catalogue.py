"""The methods that a config can name. Each config's ``build`` makes its objective."""

from relshot.methods.ensemble.model import EnsembleConfig
from relshot.methods.hdn.objective import HDNConfig
from relshot.methods.one_pass.objective import OnePassConfig
from relshot.methods.proto import ProtoConfig

MethodConfig = OnePassConfig | HDNConfig | ProtoConfig | EnsembleConfig
