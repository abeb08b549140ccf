# The paper's baseline, read as the prototypical network of its Figures 2 and 6.
extends: ../hdn-common.yaml
method:
  name: proto
separation: true
experiment:
  title: Baseline (prototypical network)
  plots: [separation]
  published:
    val_wiki: {whole: [87.04, 91.82, 80.07, 86.95]}
short:
  method: {rate: 1.0e-4}
