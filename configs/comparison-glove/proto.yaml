# Published figures: Table 5 of the ensemble paper.
extends: ../comparison-glove-common.yaml
method: {name: proto}
experiment:
  title: Proto
  published:
    val_wiki: {whole: [74.01, 89.46, 61.3, 81.66]}
