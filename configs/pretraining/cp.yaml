# CP on Re-DocRED, without the relations that are tested or held out. Tested as it is, by prototypes.
extends: ../comparison-common.yaml
data:
  corpora:
    - {format: docred, files: [redocred/dev_revised.json, redocred/test_revised.json]}
    - {format: fewrel, files: [fewrel/train_wiki.json], train: false}
  exclude: [P155, P177, P206, P2094, P25, P26, P361, P364, P40, P410, P412, P413, P463, P59, P641, P921]
method: {name: cp, batch: {episodes: 1, ways: 32}, rate: 3.0e-5, head_rate: 1.0e-3}
steps: 3500
checkpoint_every: 500
experiment:
  title: CP alone
short:
  method: {batch: {episodes: 1}}
