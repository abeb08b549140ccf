# The HDN paper's figures for MAML are on BERT-base: 82.93, 86.21, 73.20 and 76.06.
extends: ../comparison-glove-common.yaml
method: {name: maml}
experiment:
  title: MAML
short:
  validation: {episodes: 200}
  experiment:
    tests:
      val_wiki: {first: [1000, 300, 300, 150]}
